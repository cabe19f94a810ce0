#pragma once

#include "core/history/timeline.h"
#include "widgets/parts/chart_axes.h"

#include <QChartView>

class QAreaSeries;
class QValueAxis;

namespace tidemark {

/// Stacked areas over time, with gaps where nobody watched, and a pointer that follows the mouse or the arrow keys.
/// The only user of Qt Charts. Subclasses paint the axes and labels, which Qt Charts would read as HTML.
class TimeChart : public QChartView {
    Q_OBJECT

public:
    [[nodiscard]] QSize sizeHint() const override { return {400, 120}; }

protected:
    struct Area {
        QBrush brush;
        std::vector<double> values; ///< by point
    };

    explicit TimeChart(std::size_t mostAreas);

    /// The areas go bottom first. `rightMargin` is room for labels.
    void plot(const std::vector<Timeline::Point>& points, const std::vector<Area>& areas, double top,
              double rightMargin);
    [[nodiscard]] const ChartScale& scale() const { return m_scale; }
    [[nodiscard]] std::optional<std::size_t> pointedAt() const;

    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    void placePlot();
    void pointAt(std::optional<double> x);

    QValueAxis* m_timeAxis;
    QValueAxis* m_valueAxis;
    std::vector<QAreaSeries*> m_areas;
    std::vector<double> m_times;
    ChartScale m_scale;
    double m_rightMargin = 0;
    std::optional<double> m_pointer; ///< an x in the plot
};

} // namespace tidemark
