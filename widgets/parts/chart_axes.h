#pragma once

#include "core/history/event.h"
#include "widgets/parts/theme.h"

#include <QPainter>

#include <span>

// The scale of a chart over time, and the parts of it that every such chart paints.
namespace tidemark {

struct ChartScale {
    static constexpr double stretchedShare = 0.1;

    QRectF plot;
    double start = 0;
    double end = 1;
    double top = 1;

    /// After a long reconstruction, what was watched from this moment on is stretched so that it can be seen.
    std::optional<double> stretchedFrom;

    /// From 0 at the left to 1 at the right.
    [[nodiscard]] double shareAt(double unixTime) const;
    [[nodiscard]] double x(double unixTime) const { return plot.left() + plot.width() * shareAt(unixTime); }
    [[nodiscard]] double y(double value) const { return plot.bottom() - plot.height() * value / top; }
};

QString timeText(double unixTime, const char* format);

/// One line of text, shortened to fit.
void paintText(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QColor& colour,
               const QString& text);
void paintCrosshair(QPainter& painter, const ChartScale& scale, double unixTime);
/// A dotted line for each event in the scale's range, and as many of their labels as fit in a row at `labelTop`.
void paintEvents(QPainter& painter, const ChartScale& scale, std::span<const Event> events, double labelTop,
                 QString (Event::*label)() const);
/// Grid lines `step` apart, or a multiple of that where they would crowd, and the times.
void paintAxes(QPainter& painter, const ChartScale& scale, double step, QString (*label)(double));

} // namespace tidemark
