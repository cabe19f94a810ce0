#pragma once

#include "core/history/stack.h"
#include "widgets/parts/time_chart.h"

namespace tidemark {

/// The stacked chart of memory, with the red line, the limit and a read-out.
class MemoryChart : public TimeChart {
    Q_OBJECT

public:
    MemoryChart();

    /// `placeholder` stands in for a stack with no points.
    void display(Stack stack, const Memory& memory, const QString& placeholder = {});
    [[nodiscard]] const Stack& stack() const { return m_stack; }

protected:
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

private:
    Stack m_stack;
    Memory m_memory;
    QString m_placeholder;
};

} // namespace tidemark
