#pragma once

#include "core/history/timeline.h"
#include "widgets/parts/time_chart.h"

namespace tidemark {

/// A few rates over time, stacked.
class RateChart : public TimeChart {
    Q_OBJECT

public:
    struct Series {
        QString name;
        std::optional<double> Rates::* rate = nullptr;
        QColor Theme::* colour = nullptr;
    };

    explicit RateChart(std::vector<Series> series);
    void display(std::vector<Timeline::Point> points, std::vector<Event> events);

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    std::vector<Series> m_series;
    std::vector<Timeline::Point> m_points;
    std::vector<Event> m_events;
};

} // namespace tidemark
