#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"

namespace tidemark {

/// A bar for each of a cluster's primaries, against its own limit and red line.
class NodeBars : public QWidget {
    Q_OBJECT

public:
    NodeBars();
    void display(const Picture& picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintBar(QPainter& painter, const QRectF& track, const NodeLoad& node, double scale) const;

    Memory m_memory;
    std::vector<QString> m_missing;
};

/// How evenly a cluster's memory is spread.
class NodesPage : public QWidget {
    Q_OBJECT

public:
    NodesPage();
    void display(const Picture& picture);

private:
    QLabel* m_skew = heading({});
    NodeBars* m_bars = new NodeBars;
};

} // namespace tidemark
