#pragma once

#include "core/history/stack.h"
#include "widgets/parts/chart_axes.h"

namespace tidemark {

/// Paints what lies over the memory chart's areas.
class ChartOverlay {
public:
    ChartOverlay(QPainter& painter, const ChartScale& scale, const Stack& stack, const Memory& memory);

    /// Fades what was not watched, and says so.
    void paintReconstruction();
    void paintLimits();
    void paintLayerNames(double right);
    void paintReadOut(std::size_t point);

private:
    void paintLimit(double share, const QPen& pen);
    /// Returns where it ends.
    double paintTag(const QPointF& left, const QString& text, const QColor& fill, const QColor& ink);

    QPainter& m_painter;
    const ChartScale& m_scale;
    const Stack& m_stack;
    const Memory& m_memory;
    double m_lineHeight;
};

} // namespace tidemark
