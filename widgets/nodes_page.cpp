#include "widgets/nodes_page.h"

#include "core/base/format.h"

#include <QPainter>
#include <QScrollArea>

namespace tidemark {
namespace {

constexpr int rowHeight = 66;

} // namespace

NodeBars::NodeBars() {
    setAccessibleName(tr("Memory by node"));
}

void NodeBars::display(const Picture& picture) {
    m_memory = picture.memory;
    m_missing = picture.server.missingNodes;
    setMinimumHeight(rowHeight * static_cast<int>(m_memory.nodes.size() + m_missing.size()));
    QStringList spoken;
    for (const NodeLoad& node : m_memory.nodes)
        spoken << node.address + ' ' + sizeText(node.used);
    for (const QString& address : m_missing)
        spoken << tr("%1 not reached").arg(address);
    setAccessibleDescription(spoken.join(", "));
    update();
}

void NodeBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    double largest = 1;
    for (const NodeLoad& node : m_memory.nodes)
        largest = std::max({largest, node.used, node.limit.value_or(0)});
    QRectF line(0, 6, width() - 8, 22);
    const auto write = [&](Qt::Alignment alignment, const QColor& colour, QFont::Weight weight, const QString& text) {
        painter.setFont(scaledFont(1, weight));
        painter.setPen(colour);
        painter.drawText(line, static_cast<int>(alignment | Qt::AlignVCenter), text);
    };
    for (const QString& address : m_missing) {
        write(Qt::AlignLeft, theme().danger, QFont::DemiBold,
              tr("%1 cannot be reached, so its keys are not counted").arg(address));
        line.translate(0, rowHeight / 2.0);
    }
    for (const NodeLoad& node : m_memory.nodes) {
        const auto ratio = node.ratio();
        const bool alarming = ratio >= m_memory.redLine && !m_memory.evicts;
        write(Qt::AlignLeft, alarming ? theme().danger : theme().text, QFont::DemiBold,
              node.address + (ratio ? "   " + fullnessText(*ratio, m_memory.redLine) : QString()) +
                  (alarming ? tr(", over the red line") : QString()));
        write(Qt::AlignRight, theme().muted, QFont::Normal,
              QStringList{node.limit ? tr("%1 of %2").arg(sizeText(node.used), sizeText(*node.limit))
                                     : sizeText(node.used),
                          tr("%1 dead").arg(sizeText(node.deadBytes)), keysText(static_cast<double>(node.keys)),
                          node.replicas == 1 ? tr("1 replica") : tr("%1 replicas").arg(node.replicas)}
                  .join(" · "));
        paintBar(painter, {0, line.bottom() + 4, line.width(), 24}, node, line.width() / largest);
        line.translate(0, rowHeight);
    }
}

void NodeBars::paintBar(QPainter& painter, const QRectF& track, const NodeLoad& node, double scale) const {
    const auto fill = [&](double from, double to, const QBrush& brush) {
        painter.fillRect(
            QRectF(QPointF(from * scale, track.top()), QPointF(std::max(from, to) * scale, track.bottom())), brush);
    };
    const double other = std::max(0.0, node.used - node.generationBytes);
    fill(0, node.limit.value_or(0), theme().well);
    fill(0, other, theme().colourOf({}));
    fill(other, other + node.deadBytes, theme().brushOf({.fill = LayerLook::Fill::Dead}, devicePixelRatioF()));
    fill(other + node.deadBytes, node.used, theme().colourOf({.fill = LayerLook::Fill::Coloured, .shade = 2}));
    if (node.limit)
        painter.fillRect(QRectF(*node.limit * m_memory.redLine * scale - 1, track.top() - 3, 2, track.height() + 6),
                         theme().danger);
}

NodesPage::NodesPage() {
    m_skew->setObjectName("skew");
    QBoxLayout* card = column(6, {16, 12, 10, 10});
    card->addWidget(m_skew);
    card->addWidget(
        paragraph(tr("Each primary has its own limit, and the fullest drives the alarm. From the left: other "
                     "memory, dead generations (hatched), and the remaining generations."),
                  "muted"));
    card->addWidget(scrolling(m_bars, m_bars->accessibleName()), 1);
    QBoxLayout* layout = column(0, {14, 10, 14, 0});
    layout->addWidget(frame("card", card));
    setLayout(layout);
}

void NodesPage::display(const Picture& picture) {
    constexpr double even = 1.15;
    m_bars->display(picture);
    const std::vector<NodeLoad>& nodes = picture.memory.nodes;
    if (nodes.empty() || !picture.memory.used) {
        m_skew->setText(tr("The nodes do not report their memory."));
        return;
    }
    const NodeLoad& largest = *std::ranges::max_element(nodes, {}, &NodeLoad::used);
    const double skew = largest.used * static_cast<double>(nodes.size()) / static_cast<double>(*picture.memory.used);
    m_skew->setText(skew < even
                        ? tr("Memory is spread evenly.")
                        : tr("%1 holds %2 times the average.").arg(largest.address, QString::number(skew, 'f', 1)));
}

} // namespace tidemark
