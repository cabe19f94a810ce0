#include "widgets/overview/memory_chart.h"

#include "core/base/format.h"
#include "widgets/overview/chart_overlay.h"

#include <cmath>

namespace tidemark {

MemoryChart::MemoryChart() : TimeChart(Stack::mostLayers) {
    setAccessibleName(tr("Memory over time"));
}

void MemoryChart::display(Stack stack, const Memory& memory, const QString& placeholder) {
    m_stack = std::move(stack);
    m_memory = memory;
    m_placeholder = placeholder;
    const QFontMetricsF metrics(scaledFont(0.88));
    double names = metrics.horizontalAdvance("v888 current");
    std::vector<Area> areas;
    QStringList spoken;
    for (const Stack::Layer& layer : m_stack.layers) {
        areas.push_back({theme().brushOf(layer.look, devicePixelRatioF()), layer.bytes});
        names = std::max(names, metrics.horizontalAdvance(layer.look.name + ' ' + stateText(State::Current)));
        spoken.prepend(layer.look.name + ' ' + layer.look.note + ' ' + sizeText(layer.bytes.back()));
    }
    setAccessibleDescription(spoken.join(", "));
    double peak = 0;
    for (const Timeline::Point& point : m_stack.points)
        peak = std::max({peak, point.used, memory.limit ? point.limit.value_or(0) : 0});
    plot(m_stack.points, areas,
         std::max({static_cast<double>(memory.limit.value_or(0)) * 1.03, peak * (memory.limit ? 1.03 : 1.2), 1024.0}),
         std::min(names, 150.0) + 26);
}

void MemoryChart::drawBackground(QPainter* painter, const QRectF& exposed) {
    painter->fillRect(exposed, theme().card);
    const auto limit = static_cast<double>(m_memory.limit.value_or(0));
    if (!m_stack.points.empty())
        paintAxes(*painter, scale(),
                  limit * 2 > scale().top ? limit / 4 : std::exp2(std::ceil(std::log2(scale().top / 5))), sizeText);
}

void MemoryChart::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
    if (m_stack.points.empty()) {
        paintText(*painter, rect(), Qt::AlignHCenter, theme().muted, m_placeholder);
        return;
    }
    ChartOverlay overlay(*painter, scale(), m_stack, m_memory);
    overlay.paintReconstruction();
    paintEvents(*painter, scale(), m_stack.events, 1, &Event::label);
    overlay.paintLimits();
    overlay.paintLayerNames(width());
    if (const auto point = pointedAt())
        overlay.paintReadOut(*point);
}

} // namespace tidemark
