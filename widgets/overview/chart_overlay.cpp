#include "widgets/overview/chart_overlay.h"

#include "core/base/format.h"
#include "core/base/tr.h"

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

void ChartOverlay::paintReconstruction() {
    const std::vector<Timeline::Point>& points = m_stack.points;
    QColor veil = theme().card;
    veil.setAlphaF(0.3F);
    for (auto end = points.begin(); end != points.end();) {
        const auto first = std::ranges::find(end, points.end(), true, &Timeline::Point::isReconstructed);
        end = std::ranges::find(first, points.end(), false, &Timeline::Point::isReconstructed);
        if (end == points.end())
            return;
        const double right = end->unixTime == m_scale.stretchedFrom
                                 ? m_scale.plot.right() - m_scale.plot.width() * ChartScale::stretchedShare
                                 : m_scale.x(end->unixTime);
        const QRectF box(QPointF(m_scale.x(first->unixTime), m_scale.plot.top()),
                         QPointF(right, m_scale.plot.bottom()));
        m_painter.fillRect(box, veil);
        m_painter.fillRect(QRectF(box.right() - 0.5, box.top(), 1, box.height() + 4), theme().text);
        const double y = box.bottom() - m_lineHeight / 2 - 4;
        const QString text = Tr::tr("reconstructed");
        const double width = QFontMetricsF(scaledFont(0.88, QFont::DemiBold)).horizontalAdvance(text) + 12;
        if (box.width() > width + 2 * gap)
            paintTag({right - width - 4, y}, text, theme().card, theme().muted);
        if (end->unixTime == m_scale.stretchedFrom)
            paintTag({right + 4, y}, Tr::tr("live"), theme().card, theme().muted);
    }
}

void ChartOverlay::paintLimits() {
    if (!m_memory.limit)
        return;
    paintLimit(1, QPen(theme().tint(theme().text, 0.7), 1, Qt::DashLine));
    paintLimit(m_memory.redLine, QPen(theme().danger, 2));
    // The tags go on the latest stretch of one limit that is long enough for them.
    constexpr double tagsWidth = 110;
    const auto limitAt = [&](const Timeline::Point& point) {
        return point.limit.value_or(static_cast<double>(*m_memory.limit));
    };
    double limit = limitAt(m_stack.points.front());
    double left = m_scale.plot.left();
    for (const Timeline::Point* first = &m_stack.points.front(); const Timeline::Point& point : m_stack.points) {
        first = limitAt(point) == limitAt(*first) ? first : &point;
        if (m_scale.x(point.unixTime) - m_scale.x(first->unixTime) >= tagsWidth) {
            limit = limitAt(point);
            left = m_scale.x(first->unixTime);
        }
    }
    const double end = paintTag({left + gap, m_scale.y(limit * m_memory.redLine)}, percentText(m_memory.redLine),
                                theme().dangerFill, Qt::white);
    const bool crowded = m_scale.y(limit * m_memory.redLine) - m_scale.y(limit) < m_lineHeight * 1.5 + 4;
    // It hangs below its line, because the events' labels are above.
    paintTag({(crowded ? end : left) + gap, m_scale.y(limit) + m_lineHeight / 2 + 3},
             m_memory.limitIsTyped ? Tr::tr("your limit") : "maxmemory", theme().card, theme().text);
}

double ChartOverlay::paintTag(const QPointF& left, const QString& text, const QColor& fill, const QColor& ink) {
    m_painter.save();
    m_painter.setFont(scaledFont(0.88, QFont::DemiBold));
    const QRectF tag(left.x(), left.y() - m_lineHeight / 2 - 1,
                     QFontMetricsF(m_painter.font()).horizontalAdvance(text) + 12, m_lineHeight + 2);
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(fill);
    m_painter.drawRoundedRect(tag, tag.height() / 2, tag.height() / 2);
    paintText(m_painter, tag, Qt::AlignHCenter, ink, text);
    m_painter.restore();
    return tag.right();
}

void ChartOverlay::paintLayerNames(double right) {
    struct Label {
        double y = 0;
        double bytes = 0;
        const LayerLook* look = nullptr;
    };
    std::vector<Label> labels;
    for (double below = 0; const Stack::Layer& layer : m_stack.layers) {
        labels.push_back({m_scale.y(below + layer.bytes.back() / 2), layer.bytes.back(), &layer.look});
        below += layer.bytes.back();
    }
    // In a low chart the smallest dead layers go unnamed. The row above the plot is the events'.
    const double top = m_scale.plot.top() + m_lineHeight / 2;
    const double bottom = m_scale.plot.bottom() + m_lineHeight / 2;
    while (labels.size() > 1 && static_cast<double>(labels.size() - 1) * m_lineHeight > bottom - top)
        labels.erase(std::ranges::min_element(labels, {}, [](const Label& label) {
            return std::pair(label.look->fill == LayerLook::Fill::Coloured, label.bytes);
        }));

    // Push crowded labels up from the bottom, then back down from the top.
    double edge = m_scale.plot.bottom() + m_lineHeight * 0.6;
    for (Label& label : labels)
        edge = label.y = std::min(label.y, edge - m_lineHeight);
    edge = top - m_lineHeight;
    for (auto& label : labels | std::views::reverse)
        edge = label.y = std::max(label.y, edge + m_lineHeight);

    const QFontMetricsF metrics(m_painter.font());
    const double left = m_scale.plot.right() + gap;
    for (const auto& [y, bytes, look] : labels) {
        const QRectF box(QPointF(left + 13, y - m_lineHeight / 2), QPointF(right, y + m_lineHeight / 2));
        const QString note = look->note.isEmpty() ? QString() : ' ' + look->note;
        m_painter.fillRect(QRectF(left, y - 4, 8, 8), theme().colourOf(*look));
        paintText(m_painter, box, Qt::AlignLeft, look->fill == LayerLook::Fill::Coloured ? theme().text : theme().muted,
                  metrics.elidedText(look->name, Qt::ElideMiddle, box.width() - metrics.horizontalAdvance(note)) +
                      note);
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
              (moment.isReconstructed ? "~" : "") +
                  timeText(moment.unixTime, m_scale.end - m_scale.start > 86400 ? "d MMM HH:mm" : "HH:mm:ss"));
    paintText(m_painter, line, Qt::AlignRight, theme().text,
              sizeText(moment.used) +
                  (moment.limit ? " · " + fullnessText(moment.used / *moment.limit, m_memory.redLine) : QString()));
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
