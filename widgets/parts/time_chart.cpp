#include "widgets/parts/time_chart.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <ranges>

namespace tidemark {
namespace {

QList<QPointF> outline(const std::vector<Timeline::Point>& points, const std::vector<double>& heights,
                       const ChartScale& scale) {
    QList<QPointF> line;
    if (heights.size() == 1)
        line.append({0, heights.front()});
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const double x = scale.shareAt(points[i].unixTime);
        if (points[i].unixTime == scale.stretchedFrom)
            line.append({1 - ChartScale::stretchedShare, heights[i]});
        // Lines would join across a gap, so they go down to the axis for it.
        if (points[i].afterGap && i > 0)
            line << QPointF(line.back().x(), 0) << QPointF(x, 0);
        line.append({x, heights[i]});
    }
    return line;
}

} // namespace

TimeChart::TimeChart(std::size_t mostAreas) : m_timeAxis(new QValueAxis(this)), m_valueAxis(new QValueAxis(this)) {
    setFrameShape(QFrame::NoFrame);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(QGraphicsView::FullViewportUpdate);
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setMinimumHeight(110);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(m_timeAxis, Qt::AlignBottom);
    chart()->addAxis(m_valueAxis, Qt::AlignLeft);
    m_timeAxis->hide();
    m_valueAxis->hide();
    for (std::size_t i = 0; i < mostAreas; ++i) {
        auto* area = new QAreaSeries(new QLineSeries(this), new QLineSeries(this));
        chart()->addSeries(area);
        area->attachAxis(m_timeAxis);
        area->attachAxis(m_valueAxis);
        m_areas.push_back(area);
    }
}

void TimeChart::plot(const std::vector<Timeline::Point>& points, const std::vector<Area>& areas, double top,
                     double rightMargin) {
    m_times.clear();
    std::ranges::transform(points, std::back_inserter(m_times), &Timeline::Point::unixTime);
    m_rightMargin = rightMargin;
    if (!points.empty()) {
        m_scale.end = m_times.back();
        m_scale.start = std::min(m_times.front(), m_scale.end - 0.01);
        m_scale.top = top;
        const auto watched =
            std::ranges::find_if(points | std::views::reverse, &Timeline::Point::isReconstructed).base();
        const bool stretched =
            watched != points.begin() && watched != points.end() &&
            m_scale.end - watched->unixTime < (m_scale.end - m_scale.start) * ChartScale::stretchedShare;
        m_scale.stretchedFrom = stretched ? std::optional(watched->unixTime) : std::nullopt;
        m_timeAxis->setRange(0, 1);
        m_valueAxis->setRange(0, top);
    }
    placePlot();

    std::vector<double> heights(points.size());
    QList<QPointF> lower = outline(points, heights, m_scale);
    for (std::size_t i = 0; i < m_areas.size(); ++i) {
        QAreaSeries* series = m_areas[i];
        series->setVisible(i < areas.size());
        if (i >= areas.size())
            continue;
        std::ranges::transform(heights, areas[i].values, heights.begin(), std::plus());
        const QList<QPointF> upper = outline(points, heights, m_scale);
        series->lowerSeries()->replace(std::exchange(lower, upper));
        series->upperSeries()->replace(upper);
        series->setBrush(areas[i].brush);
        series->setPen(QPen(theme().card, 0)); // a hairline is many times quicker to draw than any other
    }
    viewport()->update();
}

void TimeChart::placePlot() {
    const QFontMetricsF metrics(scaledFont(0.88));
    m_scale.plot = QRectF(rect()).adjusted(metrics.horizontalAdvance("1000 MB") + 14, metrics.height() + 3,
                                           -m_rightMargin, -metrics.height() - 8);
    chart()->setPlotArea(m_scale.plot);
}

std::optional<std::size_t> TimeChart::pointedAt() const {
    if (!m_pointer || m_times.empty())
        return std::nullopt;
    return std::ranges::min_element(m_times, {},
                                    [x = *m_pointer, this](double time) { return std::abs(m_scale.x(time) - x); }) -
           m_times.begin();
}

void TimeChart::pointAt(std::optional<double> x) {
    m_pointer = x;
    viewport()->update();
}

void TimeChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    placePlot();
}

void TimeChart::mouseMoveEvent(QMouseEvent* event) {
    pointAt(m_scale.plot.contains(event->position()) ? std::optional(event->position().x()) : std::nullopt);
}

void TimeChart::keyPressEvent(QKeyEvent* event) {
    const auto point = pointedAt();
    if (point && event->key() == Qt::Key_Left)
        pointAt(m_scale.x(m_times[*point - (*point > 0 ? 1 : 0)]));
    else if (point && event->key() == Qt::Key_Right)
        pointAt(m_scale.x(m_times[std::min(*point + 1, m_times.size() - 1)]));
    else
        event->ignore();
}

bool TimeChart::event(QEvent* event) {
    const auto byKeyboard = [event] {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        return reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
    };
    if (event->type() == QEvent::FocusIn && byKeyboard())
        pointAt(m_scale.plot.right());
    else if (event->type() == QEvent::FocusOut || event->type() == QEvent::Leave)
        pointAt(std::nullopt);
    return QChartView::event(event);
}

} // namespace tidemark
