#include "widgets/overview/chart_overlay.h"

#include "core/text/format.h"
#include "core/text/tr.h"

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

constexpr double gap = 8;

} // namespace

ChartOverlay::ChartOverlay(QPainter& painter, const ChartScale& scale, const Stack& stack, const Memory& memory)
    : m_painter(painter), m_scale(scale), m_stack(stack), m_memory(memory),
      m_lineHeight(QFontMetricsF(scaledFont(0.88)).height()) {
    painter.setFont(scaledFont(0.88));
}

void ChartOverlay::paintEvents() {
    // Where labels would overlap, the newer one is written.
    double labelsEnd = std::numeric_limits<double>::max();
    double lastLine = labelsEnd;
    for (const auto& event : m_stack.events | std::views::reverse) {
        const double x = std::round(m_scale.x(std::min(event.unixTime, m_scale.end))) + 0.5;
        if (std::abs(lastLine - x) < 3)
            continue;
        lastLine = x;
        m_painter.setPen(QPen(theme().muted, 1, Qt::DotLine));
        m_painter.drawLine(QPointF(x, m_scale.plot.top()), QPointF(x, m_scale.plot.bottom()));
        const double width = std::min(170.0, QFontMetricsF(m_painter.font()).horizontalAdvance(event.label()) + 2);
        if (x + width / 2 > labelsEnd)
            continue;
        paintText(m_painter, {x - width / 2, m_scale.plot.top() - m_lineHeight - 1, width, m_lineHeight},
                  Qt::AlignHCenter, theme().muted, event.label());
        labelsEnd = x - width / 2 - gap;
    }
}

/// Steps where the limit changed. A time with no limit is measured against the present one.
void ChartOverlay::paintLimit(double share, const QPen& pen) {
    const auto heightAt = [&](const Timeline::Point& point) {
        return std::round(m_scale.y(share * point.limit.value_or(static_cast<double>(m_memory.limit.value_or(0))))) +
               (pen.width() % 2 == 1 ? 0.5 : 0);
    };
    QPolygonF line{{m_scale.plot.left(), heightAt(m_stack.points.front())}};
    for (const Timeline::Point& point : m_stack.points)
        if (const double before = line.back().y(); heightAt(point) != before)
            line << QPointF(m_scale.x(point.unixTime), before) << QPointF(m_scale.x(point.unixTime), heightAt(point));
    line << QPointF(m_scale.plot.right(), line.back().y());
    m_painter.setPen(pen);
    m_painter.drawPolyline(line);
}

void ChartOverlay::paintLimits() {
    if (!m_memory.limit)
        return;
    paintLimit(1, QPen(theme().tint(theme().text, 0.7), 1, Qt::DashLine));
    paintLimit(m_memory.redLine, QPen(theme().danger, 2));
    const double limit = m_stack.points.front().limit.value_or(static_cast<double>(*m_memory.limit));

    m_painter.save();
    m_painter.setFont(scaledFont(0.88, QFont::DemiBold));
    const QString text = percentText(m_memory.redLine);
    const QRectF tag(m_scale.plot.left() + gap, m_scale.y(limit * m_memory.redLine) - m_lineHeight / 2 - 1,
                     QFontMetricsF(m_painter.font()).horizontalAdvance(text) + 12, m_lineHeight + 2);
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(theme().dangerFill);
    m_painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2);
    paintText(m_painter, tag, Qt::AlignHCenter, Qt::white, text);
    m_painter.restore();
}

void ChartOverlay::paintLayerNames(double right) {
    struct Label {
        double y = 0;
        QString text;
        const LayerLook* look = nullptr;
    };
    std::vector<Label> labels;
    double below = 0;
    for (const Stack::Layer& layer : m_stack.layers) {
        const double bytes = layer.bytes.back();
        if (bytes > 0 || m_scale.plot.height() > m_lineHeight * static_cast<double>(m_stack.layers.size() + 2))
            labels.push_back(
                {m_scale.y(below + bytes / 2), (layer.look.name + ' ' + layer.look.note).trimmed(), &layer.look});
        below += bytes;
    }
    if (m_memory.limit)
        labels.push_back({m_scale.y(static_cast<double>(*m_memory.limit)),
                          m_memory.limitIsTyped ? Tr::tr("your limit") : "maxmemory"});
    std::ranges::stable_sort(labels, std::greater(), &Label::y);

    // Push crowded labels up from the bottom, then back down from the top.
    double edge = m_scale.plot.bottom() + m_lineHeight * 0.6;
    for (Label& label : labels)
        edge = label.y = std::min(label.y, edge - m_lineHeight);
    edge = -m_lineHeight / 2;
    for (auto& label : labels | std::views::reverse)
        edge = label.y = std::max(label.y, edge + m_lineHeight);

    for (const Label& label : labels) {
        QRectF box(QPointF(m_scale.plot.right() + gap, label.y - m_lineHeight / 2),
                   QPointF(right, label.y + m_lineHeight / 2));
        if (label.look != nullptr) {
            m_painter.fillRect(QRectF(box.left(), label.y - 4, 8, 8), theme().colourOf(*label.look));
            box.setLeft(box.left() + 13);
        }
        const bool strong = label.look == nullptr || label.look->fill == LayerLook::Fill::Coloured;
        paintText(m_painter, box, Qt::AlignLeft, strong ? theme().text : theme().muted, label.text);
    }
}

void ChartOverlay::paintReadOut(std::size_t point) {
    constexpr double width = 230;
    const Timeline::Point& moment = m_stack.points.at(point);
    const double x = m_scale.x(moment.unixTime);
    paintCrosshair(m_painter, m_scale, moment.unixTime);

    const auto lines =
        1 + std::ranges::count_if(m_stack.layers, [&](const Stack::Layer& layer) { return layer.bytes[point] > 0; });
    const double step = std::min(m_lineHeight + 3, (m_scale.plot.bottom() + 4) / static_cast<double>(lines));
    const double height = static_cast<double>(lines) * step + 12;
    const QRectF card(x + width + 2 * gap > m_scale.plot.right() ? x - width - gap : x + gap,
                      std::max(1.0, std::min(m_scale.plot.top() + gap, m_scale.plot.bottom() - height)), width, height);
    m_painter.setPen(theme().tint(theme().muted, 0.5));
    m_painter.setBrush(theme().card);
    m_painter.drawRoundedRect(card, 6, 6);

    QRectF line(card.left() + 10, card.top() + 6, width - 20, step);
    paintText(m_painter, line, Qt::AlignLeft, theme().muted,
              timeText(moment.unixTime, m_scale.end - m_scale.start > 86400 ? "d MMM HH:mm" : "HH:mm:ss"));
    paintText(m_painter, line, Qt::AlignRight, theme().text,
              sizeText(moment.used) + (moment.limit ? " · " + percentText(moment.used / *moment.limit) : QString()));
    for (const auto& layer : m_stack.layers | std::views::reverse) {
        if (layer.bytes[point] <= 0)
            continue;
        line.translate(0, step);
        m_painter.fillRect(QRectF(line.left(), line.center().y() - 4, 8, 8), theme().colourOf(layer.look));
        paintText(m_painter, line.adjusted(14, 0, -64, 0), Qt::AlignLeft, theme().text, layer.look.name);
        paintText(m_painter, line, Qt::AlignRight, theme().text, sizeText(layer.bytes[point]));
    }
}

} // namespace tidemark
