#include "widgets/keyspace/pattern_list.h"

#include "core/model/wording.h"
#include "widgets/keyspace/treemap.h"
#include "widgets/parts/parts.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace tidemark {
namespace {

enum PatternColumn : std::uint8_t { PatternName, InDatabase, KeyType, KeyCount, ByteCount, ByAge, LatestUse, NoTtl };

const PatternTree* branchOf(const QVariant& stored) {
    return static_cast<const PatternTree*>(stored.value<const void*>());
}

const PatternTree* branchOf(const QTreeWidgetItem* item) {
    return item != nullptr ? branchOf(item->data(ByAge, Qt::UserRole)) : nullptr;
}

/// A row is known by its database, its pattern and its depth, since a branch can have the name of its tree.
QString pathOf(const QTreeWidgetItem* item) {
    QStringList parts;
    for (; item != nullptr; item = item->parent())
        parts << item->text(InDatabase) << item->text(PatternName);
    return parts.join('\n');
}

class AgesDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        paintAges(*painter, QRectF(option.rect.left() + 10, option.rect.center().y() - 4, option.rect.width() - 24, 10),
                  branchOf(index.data(Qt::UserRole))->load.byAge);
    }
};

} // namespace

PatternList::PatternList() {
    setObjectName("patterns");
    setAccessibleName(tr("Patterns"));
    setAccessibleDescription(tr("Right and Left unfold and fold a row. Enter offers a sweep."));
    setHeaderLabels({tr("Pattern"), tr("db"), tr("Type"), tr("Keys"), tr("Memory"), tr("By last use"), tr("Last used"),
                     tr("No TTL")});
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setTextElideMode(Qt::ElideMiddle);
    setProperty("role", "framed");
    setItemDelegateForColumn(ByAge, new AgesDelegate(this));
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setResizeContentsPrecision(100);
    header()->setSectionResizeMode(PatternName, QHeaderView::Stretch);
    header()->setSectionResizeMode(ByAge, QHeaderView::Fixed);
    setColumnWidth(ByAge, 170);
    for (const int column : {KeyCount, ByteCount, NoTtl})
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) { fill(item, *branchOf(item)); });
    for (const auto folded : {&QTreeWidget::itemExpanded, &QTreeWidget::itemCollapsed})
        connect(this, folded, this, &PatternList::moved);
    connect(this, &QTreeWidget::currentItemChanged, this, &PatternList::moved);
    setExpandsOnDoubleClick(false);
    connect(this, &QTreeWidget::itemActivated, this, &PatternList::sweepWanted);
}

void PatternList::fill(QTreeWidgetItem* item, const PatternTree& tree) {
    if (item->childCount() > 0)
        return;
    QList<QTreeWidgetItem*> rows;
    for (const PatternTree& branch : tree.branches) {
        const PatternLoad& load = branch.load;
        auto* row = new QTreeWidgetItem({printable(load.pattern),
                                         QString::number(load.database),
                                         load.typeText(),
                                         keyCountText(load.keys),
                                         byteCountText(load.bytes),
                                         {},
                                         load.idle ? load.idle->text() : "–",
                                         load.withoutTtlText()});
        row->setData(ByAge, Qt::UserRole, QVariant::fromValue<const void*>(&branch));
        row->setData(ByAge, Qt::AccessibleTextRole, agesText(load.byAge));
        row->setToolTip(ByAge, plainToolTip(agesText(load.byAge)));
        row->setToolTip(PatternName, plainToolTip(row->text(PatternName)));
        row->setChildIndicatorPolicy(branch.branches.empty() ? QTreeWidgetItem::DontShowIndicator
                                                             : QTreeWidgetItem::ShowIndicator);
        for (const int column : {KeyCount, ByteCount, NoTtl})
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        rows << row;
    }
    item->addChildren(rows);
}

void PatternList::display(const PatternTree& tree, bool namesDatabases) {
    const QString current = pathOf(currentItem());
    const int scrolled = verticalScrollBar()->value();
    QSet<QString> unfolded;
    for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row)
        if ((*row)->isExpanded())
            unfolded << pathOf(*row);
    {
        const QSignalBlocker quiet(this);
        clear();
        m_tree = &tree;
        fill(invisibleRootItem(), tree);
        for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row) {
            if (unfolded.contains(pathOf(*row))) {
                fill(*row, *branchOf(*row));
                (*row)->setExpanded(true);
            }
            if (pathOf(*row) == current)
                setCurrentItem(*row);
        }
    }
    setColumnHidden(InDatabase, !namesDatabases);
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    emit moved();
}

void PatternList::choose(const PatternTree* branch) {
    for (QTreeWidgetItemIterator row(this); *row != nullptr; ++row) {
        if (branchOf(*row) == branch) {
            (*row)->setExpanded(!branch->branches.empty());
            setCurrentItem(*row);
            scrollToItem(*row, PositionAtTop);
            return;
        }
    }
    collapseAll();
    setCurrentItem(nullptr);
}

const PatternTree* PatternList::chosen() const {
    return branchOf(currentItem());
}

const PatternTree* PatternList::opened() const {
    const QTreeWidgetItem* item = currentItem();
    item = item == nullptr || item->isExpanded() ? item : item->parent();
    return item != nullptr ? branchOf(item) : m_tree;
}

void PatternList::contextMenuEvent(QContextMenuEvent* event) {
    if (chosen() == nullptr)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("&Sweep unused keys…"), this, &PatternList::sweepWanted);
    menu->addAction(tr("&Copy the pattern"),
                    [text = currentItem()->text(PatternName)] { QApplication::clipboard()->setText(text); });
    menu->popup(event->globalPos());
}

} // namespace tidemark
