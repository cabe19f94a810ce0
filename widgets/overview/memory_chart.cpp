#include "widgets/overview/memory_chart.h"

#include "core/text/format.h"
#include "widgets/look/theme.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

namespace tidemark {

MemoryChart::MemoryChart() : m_timeAxis(new QValueAxis(this)), m_byteAxis(new QValueAxis(this)) {
    setAccessibleName(tr("Memory over time"));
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
    chart()->addAxis(m_byteAxis, Qt::AlignLeft);
    m_timeAxis->hide();
    m_byteAxis->hide();
    for (std::size_t i = 0; i < Stack::mostLayers; ++i) {
        auto* area = new QAreaSeries(new QLineSeries(this), new QLineSeries(this));
        chart()->addSeries(area);
        area->attachAxis(m_timeAxis);
        area->attachAxis(m_byteAxis);
        m_areas.push_back(area);
    }
}

void MemoryChart::display(Stack stack, const Memory& memory, const QString& placeholder) {
    m_stack = std::move(stack);
    m_memory = memory;
    m_placeholder = placeholder;
    if (!m_stack.points.empty()) {
        const double peak = std::ranges::max_element(m_stack.points, {}, &Timeline::Point::used)->used;
        m_scale.end = m_stack.points.back().unixTime;
        m_scale.start = std::min(m_stack.points.front().unixTime, m_scale.end - 0.01);
        m_scale.top = std::max(
            {static_cast<double>(memory.limit.value_or(0)) * 1.03, peak * (memory.limit ? 1.03 : 1.2), 1024.0});
        m_timeAxis->setRange(0, m_scale.end - m_scale.start);
        m_byteAxis->setRange(0, m_scale.top);
    }
    QStringList spoken;
    for (const Stack::Layer& layer : m_stack.layers)
        spoken.prepend(layer.look.name + ' ' + layer.look.note + ' ' + sizeText(layer.bytes.back()));
    setAccessibleDescription(spoken.join(", "));
    placePlot();
    fillAreas();
    viewport()->update();
}

void MemoryChart::placePlot() {
    const QFontMetricsF metrics(scaledFont(0.88));
    double names = metrics.horizontalAdvance("v888 current");
    for (const Stack::Layer& layer : m_stack.layers)
        names = std::max(names, metrics.horizontalAdvance(layer.look.name + ' ' + stateText(State::Current)));
    m_scale.plot = QRectF(rect()).adjusted(metrics.horizontalAdvance("1000 MB") + 14, metrics.height() + 3,
                                           -std::min(names, 150.0) - 26, -metrics.height() - 8);
    chart()->setPlotArea(m_scale.plot);
}

void MemoryChart::fillAreas() {
    std::vector<double> heights(m_stack.points.size());
    QList<QPointF> lower = outline(heights);
    for (std::size_t i = 0; i < m_areas.size(); ++i) {
        QAreaSeries* area = m_areas[i];
        area->setVisible(i < m_stack.layers.size());
        if (i >= m_stack.layers.size())
            continue;
        const Stack::Layer& layer = m_stack.layers[i];
        std::ranges::transform(heights, layer.bytes, heights.begin(), std::plus());
        const QList<QPointF> upper = outline(heights);
        area->lowerSeries()->replace(std::exchange(lower, upper));
        area->upperSeries()->replace(upper);
        area->setBrush(theme().brushOf(layer.look, devicePixelRatioF()));
        area->setPen(QPen(theme().card, 0.7));
    }
}

QList<QPointF> MemoryChart::outline(const std::vector<double>& heights) const {
    QList<QPointF> line;
    if (heights.size() == 1)
        line.append({0, heights.front()});
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const double x = m_stack.points[i].unixTime - m_scale.start;
        // Lines would join across a gap, so they go down to the axis for it.
        if (m_stack.points[i].afterGap && i > 0)
            line << QPointF(line.back().x(), 0) << QPointF(x, 0);
        line.append({x, heights[i]});
    }
    return line;
}

void MemoryChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, theme().card);
    if (!m_stack.points.empty())
        ChartOverlay(*painter, m_scale, m_stack, m_memory).paintAxes();
}

void MemoryChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (m_stack.points.empty()) {
        painter->setPen(theme().muted);
        painter->drawText(rect(), Qt::AlignCenter, m_placeholder);
        return;
    }
    ChartOverlay overlay(*painter, m_scale, m_stack, m_memory);
    overlay.paintEvents();
    overlay.paintLimits();
    overlay.paintLayerNames(width());
    if (const auto point = pointedAt())
        overlay.paintReadOut(*point);
}

std::optional<std::size_t> MemoryChart::pointedAt() const {
    if (!m_pointer || m_stack.points.empty())
        return std::nullopt;
    const auto distance = [x = *m_pointer, this](const Timeline::Point& point) {
        return std::abs(m_scale.x(point.unixTime) - x);
    };
    return std::ranges::min_element(m_stack.points, {}, distance) - m_stack.points.begin();
}

void MemoryChart::pointAt(std::optional<double> x) {
    m_pointer = x;
    viewport()->update();
}

void MemoryChart::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    placePlot();
}

void MemoryChart::mouseMoveEvent(QMouseEvent* event) {
    pointAt(m_scale.plot.contains(event->position()) ? std::optional(event->position().x()) : std::nullopt);
}

void MemoryChart::keyPressEvent(QKeyEvent* event) {
    const auto point = pointedAt();
    if (point && event->key() == Qt::Key_Left)
        pointAt(m_scale.x(m_stack.points[*point - (*point > 0 ? 1 : 0)].unixTime));
    else if (point && event->key() == Qt::Key_Right)
        pointAt(m_scale.x(m_stack.points[std::min(*point + 1, m_stack.points.size() - 1)].unixTime));
    else
        event->ignore();
}

bool MemoryChart::event(QEvent* event) {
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
