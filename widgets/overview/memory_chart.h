#pragma once

#include "widgets/overview/chart_overlay.h"

#include <QChartView>

class QAreaSeries;
class QValueAxis;

namespace tidemark {

/// The stacked chart of memory, with the red line, the limit and a read-out that follows the mouse or the arrow keys.
class MemoryChart : public QChartView {
    Q_OBJECT

public:
    MemoryChart();

    /// `placeholder` stands in for a stack with no points.
    void display(Stack stack, const Memory& memory, const QString& placeholder = {});
    [[nodiscard]] const Stack& stack() const { return m_stack; }
    [[nodiscard]] QSize sizeHint() const override { return {400, 120}; }

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    void placePlot();
    void fillAreas();
    [[nodiscard]] QList<QPointF> outline(const std::vector<double>& heights) const;
    [[nodiscard]] std::optional<std::size_t> pointedAt() const;
    void pointAt(std::optional<double> x);

    QValueAxis* m_timeAxis;
    QValueAxis* m_byteAxis;
    std::vector<QAreaSeries*> m_areas;
    Stack m_stack;
    Memory m_memory;
    ChartScale m_scale;
    QString m_placeholder;
    std::optional<double> m_pointer; ///< an x in the plot
};

} // namespace tidemark
