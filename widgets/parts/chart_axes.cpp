#include "widgets/parts/chart_axes.h"

#include <QDateTime>

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

void paintTimes(QPainter& painter, const ChartScale& scale, double lineHeight) {
    constexpr double day = 86400;
    constexpr double labelWidth = 110;
    constexpr std::array steps{1,   2,    5,    10,   15,    30,    60,    120,   300,    600,
                               900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800, 604800};
    const double least = (scale.end - scale.start) * labelWidth / scale.plot.width();
    const double step = *std::min(std::ranges::lower_bound(steps, least), steps.end() - 1);
    const char* format = step < 60 ? "HH:mm:ss" : "HH:mm";
    if (scale.end - scale.start > day)
        format = step < day ? "ddd HH:mm" : "d MMM";
    const double zone = QDateTime::fromSecsSinceEpoch(std::llround(scale.end)).offsetFromUtc();
    for (auto i = std::llround(std::ceil((scale.start + zone) / step));
         static_cast<double>(i) * step - zone <= scale.end; ++i) {
        const double time = static_cast<double>(i) * step - zone;
        const double edge = scale.stretchedFrom
                                ? scale.plot.right() - scale.plot.width() * ChartScale::stretchedShare - labelWidth / 2
                                : painter.window().width();
        if (scale.x(time) + labelWidth / 4 < edge)
            paintText(painter, {scale.x(time) - labelWidth / 2, scale.plot.bottom() + 4, labelWidth, lineHeight},
                      Qt::AlignHCenter, theme().muted, timeText(time, format));
    }
    if (scale.stretchedFrom)
        paintText(painter,
                  {scale.plot.right() - scale.plot.width() * ChartScale::stretchedShare - labelWidth / 2,
                   scale.plot.bottom() + 4, labelWidth, lineHeight},
                  Qt::AlignHCenter, theme().muted, timeText(*scale.stretchedFrom, "HH:mm"));
}

} // namespace

double ChartScale::shareAt(double unixTime) const {
    if (!stretchedFrom)
        return (unixTime - start) / (end - start);
    if (unixTime < *stretchedFrom)
        return (1 - stretchedShare) * (unixTime - start) / (*stretchedFrom - start);
    return end > *stretchedFrom ? 1 - stretchedShare * (end - unixTime) / (end - *stretchedFrom) : 1;
}

QString timeText(double unixTime, const char* format) {
    return QLocale(QLocale::English).toString(QDateTime::fromSecsSinceEpoch(std::llround(unixTime)), format);
}

void paintText(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QColor& colour,
               const QString& text) {
    painter.setPen(colour);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                     QFontMetricsF(painter.font()).elidedText(text, Qt::ElideMiddle, box.width() + 1));
}

void paintCrosshair(QPainter& painter, const ChartScale& scale, double unixTime) {
    painter.setPen(QPen(theme().text, 1));
    painter.drawLine(QPointF(scale.x(unixTime), scale.plot.top()), QPointF(scale.x(unixTime), scale.plot.bottom()));
}

void paintEvents(QPainter& painter, const ChartScale& scale, std::span<const Event> events, double labelTop,
                 QString (Event::*label)() const) {
    constexpr double space = 8;
    painter.setFont(scaledFont(0.88));
    const QFontMetricsF metrics(painter.font());
    double labelsStart = painter.window().width() + space;
    double lastLine = std::numeric_limits<double>::max();
    // Newest first. A label moves aside for a newer one for as long as it still reaches its line.
    for (const Event& event : events | std::views::reverse) {
        if (event.unixTime < scale.start)
            break;
        const double x = std::round(scale.x(std::min(event.unixTime, scale.end))) + 0.5;
        if (lastLine - x >= 3) {
            lastLine = x;
            painter.setPen(QPen(theme().muted, 1, Qt::DotLine));
            painter.drawLine(QPointF(x, scale.plot.top()), QPointF(x, scale.plot.bottom()));
        }
        if (x - 2 * space > labelsStart)
            continue;
        const QString text = (event.*label)();
        const double width = std::min(170.0, metrics.horizontalAdvance(text) + 2);
        const double left = std::min(std::max(x - width / 2, scale.plot.left()), labelsStart - space - width);
        if (left < scale.plot.left())
            continue;
        paintText(painter, {left, labelTop, width, metrics.height()}, Qt::AlignHCenter, theme().muted, text);
        labelsStart = left;
    }
}

void paintAxes(QPainter& painter, const ChartScale& scale, double step, QString (*label)(double)) {
    painter.setFont(scaledFont(0.88));
    const double lineHeight = QFontMetricsF(painter.font()).height();
    while (scale.plot.height() * step / scale.top < lineHeight * 1.4 && step < scale.top)
        step *= 2;
    for (int i = 0; i * step <= scale.top; ++i) {
        painter.fillRect(QRectF(scale.plot.left(), std::round(scale.y(i * step)), scale.plot.width(), 1),
                         theme().tint(theme().line, i == 0 ? 1 : 0.6));
        paintText(painter, {0, scale.y(i * step) - lineHeight / 2, scale.plot.left() - 8, lineHeight}, Qt::AlignRight,
                  theme().muted, i == 0 ? "0" : label(i * step));
    }
    paintTimes(painter, scale, lineHeight);
}

} // namespace tidemark
