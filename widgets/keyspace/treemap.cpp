#include "widgets/keyspace/treemap.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "widgets/keyspace/squarify.h"
#include "widgets/parts/chart_axes.h"
#include "widgets/parts/parts.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <numeric>

namespace tidemark {
namespace {

/// Where sizes may not be asked, keys stand in for them.
double areaOf(const PatternLoad& load) {
    return std::max(1.0, load.bytes ? load.byteCount() : load.keys.value);
}

} // namespace

void paintAges(QPainter& painter, const QRectF& box, const BytesByAge& byAge) {
    const double all = std::reduce(byAge.begin(), byAge.end());
    double left = box.left();
    for (std::size_t age = 0; age < byAge.size() && all > 0; ++age) {
        const double width = box.width() * byAge.at(age) / all;
        painter.fillRect(QRectF(left, box.top(), width, box.height()), theme().of(static_cast<Age>(age)));
        left += width;
    }
}

QString agesText(const BytesByAge& byAge) {
    QStringList parts;
    for (std::size_t age = 0; age < byAge.size(); ++age)
        if (byAge.at(age) >= 1)
            parts << sizeText(byAge.at(age)) + ' ' + ageText(static_cast<Age>(age));
    return parts.join(", ");
}

Treemap::Treemap() {
    setAccessibleName(tr("Memory by pattern"));
    setMinimumHeight(90);
    setCursor(Qt::PointingHandCursor);
}

void Treemap::display(const PatternTree* tree, bool namesDatabases) {
    m_tree = tree;
    m_namesDatabases = namesDatabases;
    QStringList spoken;
    for (const Tile& tile : tiles())
        spoken << nameOf(tile) + ' ' + byteCountText(tile.load.bytes);
    setAccessibleDescription(spoken.join(", "));
    update();
}

std::vector<Treemap::Tile> Treemap::tiles() const {
    constexpr double leastShare = 0.012;
    std::vector<Tile> all;
    if (m_tree == nullptr)
        return all;
    Tile rest{.load = {.bytes = Figure(), .withoutTtl = Figure()}};
    for (const PatternTree& branch : m_tree->branches) {
        if (areaOf(branch.load) >= areaOf(m_tree->load) * leastShare ||
            (rest.load.keys.value == 0 && &branch == &m_tree->branches.back()))
            all.push_back({.branch = &branch, .load = branch.load});
        else
            rest.load += branch.load;
    }
    if (rest.load.keys.value > 0) {
        rest.load.pattern =
            tr("%1 more").arg(countText(static_cast<double>(m_tree->branches.size() - all.size()))).toStdString();
        all.push_back(std::move(rest));
    }
    std::ranges::stable_sort(all, std::greater(), [](const Tile& tile) { return areaOf(tile.load); });
    std::vector<double> sizes;
    std::ranges::transform(all, std::back_inserter(sizes), [](const Tile& tile) { return areaOf(tile.load); });
    for (std::size_t i = 0; const QRectF& box : squarify(sizes, QRectF(rect()).adjusted(-1.5, -1.5, 1.5, 1.5)))
        all[i++].box = box.adjusted(1.5, 1.5, -1.5, -1.5);
    return all;
}

QString Treemap::nameOf(const Tile& tile) const {
    return tile.branch != nullptr ? printable(tile.load.pattern) : QString::fromStdString(tile.load.pattern);
}

void Treemap::paintTile(QPainter& painter, const Tile& tile) const {
    const PatternLoad& load = tile.load;
    painter.fillRect(tile.box, theme().of(Age::Unknown));
    paintAges(painter, tile.box, load.byAge);
    const double lineHeight = fontMetrics().height();
    if (tile.box.width() < 70 || tile.box.height() < lineHeight + 10)
        return;
    QStringList facts{load.bytes ? sizeText(load.byteCount()) : keysText(load.keys.value)};
    if (m_namesDatabases && tile.branch != nullptr)
        facts << tr("db %1").arg(load.database);
    if (load.largestKey > load.byteCount() * 0.8 && load.keys.value > 1)
        facts << tr("nearly all in one key");
    else if (load.idle && load.idle->age() >= Age::Week)
        facts << tr("used %1").arg(load.idle->text());
    // A plate keeps the text readable whatever colours lie under it.
    const bool twoLines = tile.box.height() >= 2 * lineHeight + 14;
    const QFont strong = scaledFont(1, QFont::DemiBold);
    const QFont small = scaledFont(0.9);
    while (facts.size() > 1 && QFontMetricsF(small).horizontalAdvance(facts.join(" · ")) > tile.box.width() - 22)
        facts.removeLast();
    const double width = std::max(QFontMetricsF(strong).horizontalAdvance(nameOf(tile)),
                                  twoLines ? QFontMetricsF(small).horizontalAdvance(facts.join(" · ")) : 0);
    const QRectF plate(tile.box.left() + 4, tile.box.top() + 4, std::min(width + 13, tile.box.width() - 8),
                       (twoLines ? 2 : 1) * lineHeight + 3);
    QColor veil = theme().card;
    veil.setAlphaF(0.88F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(veil);
    painter.drawRoundedRect(plate, 4, 4);
    const QRectF line(plate.left() + 6, plate.top() + 1, plate.width() - 12, lineHeight);
    painter.setFont(strong);
    paintText(painter, line, Qt::AlignLeft, theme().text, nameOf(tile));
    painter.setFont(small);
    if (twoLines)
        paintText(painter, line.translated(0, lineHeight), Qt::AlignLeft, theme().muted, facts.join(" · "));
}

void Treemap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Tile& tile : tiles())
        paintTile(painter, tile);
}

void Treemap::mouseReleaseEvent(QMouseEvent* event) {
    for (const Tile& tile : tiles())
        if (tile.branch != nullptr && tile.box.contains(event->position()))
            emit chosen(tile.branch);
}

bool Treemap::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    for (const Tile& tile : tiles())
        if (tile.box.contains(help->pos()))
            QToolTip::showText(help->globalPos(),
                               plainToolTip(tr("%1\n%2 keys, %3\nLast used: %4")
                                                .arg(nameOf(tile), keyCountText(tile.load.keys),
                                                     byteCountText(tile.load.bytes), agesText(tile.load.byAge))),
                               this, tile.box.toRect());
    return true;
}

} // namespace tidemark
