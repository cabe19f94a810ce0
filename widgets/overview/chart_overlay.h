#pragma once

#include "core/history/stack.h"

#include <QPainter>

namespace tidemark {

/// Where times and sizes fall in a plot.
struct ChartScale {
    QRectF plot;
    double start = 0;
    double end = 1;
    double top = 1;

    [[nodiscard]] double x(double unixTime) const {
        return plot.left() + plot.width() * (unixTime - start) / (end - start);
    }
    [[nodiscard]] double y(double bytes) const { return plot.bottom() - plot.height() * bytes / top; }
};

/// Paints all of the memory chart but its areas. Qt Charts would read labels as HTML, and cannot place them by a layer.
class ChartOverlay {
public:
    ChartOverlay(QPainter& painter, const ChartScale& scale, const Stack& stack, const Memory& memory);

    void paintAxes();
    void paintEvents();
    void paintLimits();
    void paintLayerNames(double right);
    void paintReadOut(std::size_t point);

private:
    void paintTimeAxis();
    void paintText(const QRectF& box, Qt::Alignment alignment, const QColor& colour, const QString& text);
    void paintLevel(double bytes, const QPen& pen);

    QPainter& m_painter;
    const ChartScale& m_scale;
    const Stack& m_stack;
    const Memory& m_memory;
    double m_lineHeight;
};

} // namespace tidemark
