#include "widgets/eviction/rate_chart.h"

#include "core/base/format.h"

#include <cmath>

namespace tidemark {

RateChart::RateChart(std::vector<Series> series) : TimeChart(series.size()), m_series(std::move(series)) {
    QStringList names;
    std::ranges::transform(m_series, std::back_inserter(names), &Series::name);
    setAccessibleName(tr("Per second: %1").arg(names.join(", ")));
}

void RateChart::display(std::vector<Timeline::Point> points, std::vector<Event> events) {
    m_events = std::move(events);
    m_points = std::move(points);
    std::vector<Area> areas;
    std::vector<double> totals(m_points.size());
    QStringList spoken;
    for (const Series& series : m_series) {
        Area& area = areas.emplace_back(Area{.brush = theme().tint(theme().*series.colour, 0.75)});
        for (const Timeline::Point& point : m_points)
            area.values.push_back((point.rates.*series.rate).value_or(0));
        std::ranges::transform(totals, area.values, totals.begin(), std::plus());
        spoken << series.name + ' ' + rateText(area.values.empty() ? 0 : area.values.back());
    }
    setAccessibleDescription(spoken.join(", "));
    plot(m_points, areas, std::max(4.0, totals.empty() ? 0 : std::ranges::max(totals) * 1.2), 12);
}

void RateChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, theme().card);
    if (m_points.empty())
        return;
    const double decade = std::pow(10, std::floor(std::log10(scale().top / 2)));
    paintAxes(*painter, scale(), scale().top / decade > 10 ? 5 * decade : decade, countText);
}

void RateChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (m_points.empty())
        return;
    paintEvents(*painter, scale(), m_events, scale().plot.top(), &Event::kindText);
    // The legend gives the newest values, or those that are pointed at.
    const auto pointed = pointedAt();
    const Timeline::Point& point = m_points.at(pointed.value_or(m_points.size() - 1));
    if (pointed)
        paintCrosshair(*painter, scale(), point.unixTime);
    painter->setFont(scaledFont(0.88));
    QRectF entry(scale().plot.left(), 0, width(), scale().plot.top() - 3);
    for (const Series& series : m_series) {
        const auto& value = point.rates.*series.rate;
        const QString text =
            value ? tr("%1 %2/s").arg(series.name, rateText(*value)) : tr("%1 not known").arg(series.name);
        painter->fillRect(QRectF(entry.left(), entry.center().y() - 4, 8, 8),
                          theme().tint(theme().*series.colour, 0.75));
        painter->setPen(theme().text);
        painter->drawText(entry.adjusted(13, 0, 0, 0), Qt::AlignVCenter, text);
        entry.translate(painter->fontMetrics().horizontalAdvance(text) + 28, 0);
    }
}

} // namespace tidemark
