#include "widgets/sizing/peak_chart.h"

#include "core/base/format.h"
#include "widgets/parts/theme.h"

#include <QPainter>

#include <cmath>

namespace tidemark {

PeakChart::PeakChart() {
    setAccessibleName(tr("The deploy peak against the present and the recommended limit"));
    setMinimumHeight(6 * fontMetrics().height() + 26);
    setMaximumHeight(300);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PeakChart::display(const SizingInput& input, const std::optional<Sizing>& sizing, double redLine) {
    m_input = input;
    m_sizing = sizing;
    m_redLine = redLine;
    update();
}

void PeakChart::paintEvent(QPaintEvent* /*event*/) {
    if (!m_sizing)
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto present = static_cast<double>(m_input.limit.value_or(0));
    const auto recommended = static_cast<double>(m_sizing->recommendedBytes);
    const double pixelsPerByte = (width() - 2) / std::max(present, recommended);
    const QRectF half(1, 0, width() - 2, height() / 2.0);
    paintLimit(painter, half, tr("Present limit"), present, pixelsPerByte);
    paintLimit(painter, half.translated(0, half.height()), tr("Recommended"), recommended, pixelsPerByte);
}

void PeakChart::paintLimit(QPainter& painter, const QRectF& area, const QString& name, double limit,
                           double pixelsPerByte) const {
    const double peak = m_sizing ? m_sizing->peakBytes : 0;
    const QRectF caption(area.topLeft(), QSizeF(area.width(), fontMetrics().height() + 4));
    const QString title = name + "  " + (limit > 0 ? sizeText(limit) : tr("none"));
    painter.setFont(scaledFont(1, QFont::DemiBold));
    painter.setPen(theme().text);
    painter.drawText(caption, Qt::AlignVCenter, title);
    const double titleWidth = painter.fontMetrics().horizontalAdvance(title) + 12;
    painter.setFont(font());
    painter.setPen(limit > 0 && peak >= limit * m_redLine ? theme().danger : theme().muted);
    painter.drawText(
        caption.adjusted(titleWidth, 0, 0, 0), Qt::AlignVCenter,
        limit > 0 ? tr("the peak fills %1; red line at %2").arg(percentText(peak / limit), percentText(m_redLine))
                  : tr("the peak is %1").arg(sizeText(peak)));

    const QRectF box(area.left(), caption.bottom() + 5, limit * pixelsPerByte,
                     std::min(76.0, area.height() - caption.height() - 16));
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().well);
    painter.drawRoundedRect(box, 4, 4);
    paintPeak(painter, box, pixelsPerByte);
    if (limit <= 0)
        return;
    painter.setPen(QPen(theme().text, 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, 4, 4);
    painter.fillRect(QRectF(box.left() + box.width() * m_redLine - 1, box.top() - 4, 2, box.height() + 8),
                     theme().danger);
}

void PeakChart::paintPeak(QPainter& painter, const QRectF& bar, double pixelsPerByte) const {
    constexpr double mostParts = 24;
    const double generation = m_input.keys * m_input.keyBytes;
    double left = bar.left();
    const auto paintPart = [&](double bytes, const LayerLook& look, const QString& name) {
        const QRectF part(left, bar.top() + 1, bytes * pixelsPerByte, bar.height() - 2);
        painter.fillRect(part.adjusted(0, 0, part.width() > 3 ? -1 : 0, 0), theme().colourOf(look));
        painter.setFont(scaledFont(0.9));
        painter.setPen(look.fill == LayerLook::Fill::Coloured ? QColor(0x0c, 0x14, 0x24) : theme().text);
        for (const QString& text : {name + ' ' + sizeText(bytes), name})
            if (painter.fontMetrics().horizontalAdvance(text) + 8 < part.width()) {
                painter.drawText(part, Qt::AlignCenter, text);
                break;
            }
        left = part.right();
    };
    paintPart(m_input.otherBytes, {}, tr("other"));
    const double old = m_input.generations - 1;
    const auto parts = static_cast<int>(old > mostParts ? 1 : std::ceil(old));
    for (int i = 0; i < parts; ++i)
        paintPart(generation * old / parts, {.fill = LayerLook::Fill::Dead, .shade = 1}, tr("old"));
    paintPart(generation, {.fill = LayerLook::Fill::Coloured, .shade = 2}, tr("new"));
}

} // namespace tidemark
