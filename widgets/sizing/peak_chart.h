#pragma once

#include "core/sizing/live_sizing.h"

#include <QWidget>

namespace tidemark {

/// The deploy peak, drawn to one scale inside the present limit and the recommended one, each with its red line.
class PeakChart : public QWidget {
    Q_OBJECT

public:
    PeakChart();
    void display(const SizingInput& input, const std::optional<Sizing>& sizing, double redLine);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintLimit(QPainter& painter, const QRectF& area, const QString& name, double limit,
                    double pixelsPerByte) const;
    void paintPeak(QPainter& painter, const QRectF& bar, double pixelsPerByte) const;

    SizingInput m_input;
    std::optional<Sizing> m_sizing;
    double m_redLine = 0;
};

} // namespace tidemark
