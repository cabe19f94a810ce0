#include "widgets/overview/generation_table.h"

#include "core/base/format.h"
#include "core/verdict/policy.h"
#include "widgets/overview/generation_delegate.h"
#include "widgets/parts/parts.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>

namespace tidemark {

using Row = GenerationModel::Row;

GenerationTable::GenerationTable(Requests& requests) : m_requests(requests) {
    setObjectName("generations");
    setAccessibleName(tr("Generations"));
    setAccessibleDescription(tr("Press Enter on a row for its actions."));
    setModel(m_model);
    setItemDelegate(new GenerationDelegate(*m_model, this));
    setShowGrid(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 15);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionResizeMode(GenerationModel::Status, QHeaderView::Stretch);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setFont(scaledFont(0.92));
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == GenerationModel::Actions || m_model->rows().at(index.row()).isUnfolded)
            act(index.row());
    });
}

void GenerationTable::display(const Dashboard& dashboard, const Stack& stack) {
    m_rules = dashboard.rules;
    m_server = dashboard.isAmongSeveral ? dashboard.name : QString();
    m_picture = dashboard.snapshot.picture;
    m_canPurge = dashboard.canChangeServer() && !dashboard.purging;
    const auto selected =
        currentIndex().isValid() ? std::optional(m_model->rows().at(currentIndex().row())) : std::nullopt;
    m_model->display(dashboard, stack);
    // Rows move as states change, and the selection must stay with its generation.
    const auto& rows = m_model->rows();
    const auto found = std::ranges::find_if(rows, [&](const Row& row) { return selected && row.isSameAs(*selected); });
    const auto now = static_cast<int>(found - rows.begin());
    if (selected && now != currentIndex().row()) {
        setAutoScroll(false); // following it would take the new current generation out of sight
        setCurrentIndex(m_model->index(now, 0));
        setAutoScroll(true);
    }
    fitColumns();
}

int GenerationTable::heightWithin(int most) const {
    constexpr int fewestRows = 3;
    const int header = horizontalHeader()->sizeHint().height();
    const int row = verticalHeader()->defaultSectionSize();
    return header + row * std::max(fewestRows, std::min(m_model->rowCount(), (most - header) / row));
}

void GenerationTable::fitColumns() {
    constexpr int padding = 22;
    const auto widthOf = [this](const QString& sample) { return fontMetrics().horizontalAdvance(sample) + padding; };
    const auto& rows = m_model->rows();
    const bool millions = std::ranges::any_of(rows, [](const Row& row) { return row.keys && row.keys->value >= 1e6; });
    int room = viewport()->width();
    for (const auto& [column, wide] :
         {std::pair{GenerationModel::Keys, widthOf(millions ? "88,888,888 ±8%" : "888,888 ±8%")},
          {GenerationModel::Size, widthOf("88.8 MB ±88%")},
          {GenerationModel::LastUsed, widthOf(agoText(118 * 60))},
          {GenerationModel::Expires, widthOf(tr("in 888 days"))},
          {GenerationModel::Actions, 36}}) {
        setColumnWidth(column, wide);
        room -= wide;
    }

    // What is left goes to the reason first, then to the whole name, then to the bar.
    room -= widthOf(stateText(tidemark::State::Current) + tr("~88,888 keys in use; quiet in 88 s…")) + 24;
    const int narrow = widthOf(tr("Other and overhead")) + 38;
    const auto longest = std::ranges::max_element(rows, {}, [](const Row& row) {
        return row.group.name.size() + (row.generation != nullptr && !row.isInner ? row.generation->name.size() : 0) +
               (row.kind == Row::Kind::Family ? 8 : 0);
    });
    const int whole =
        longest == rows.end()
            ? 0
            : QFontMetrics(scaledFont(1, QFont::DemiBold))
                      .horizontalAdvance(m_model->index(static_cast<int>(longest - rows.begin()), GenerationModel::Name)
                                             .data()
                                             .toString()) +
                  padding + 52;
    const int name = std::max(narrow, std::min({whole, room, width() / 3}));
    const int bar = widthOf(m_model->showsLastUses() ? tr("Last uses, over 88 days") : tr("Share of limit"));
    setColumnWidth(GenerationModel::Name, name);
    setColumnWidth(GenerationModel::Share, std::clamp((room - name) / 2, bar, 330));
    const bool tight = room - name < bar && !rows.empty() && !m_picture->generations.empty();
    setColumnHidden(GenerationModel::Share, tight && !m_model->showsLastUses());
    setColumnHidden(GenerationModel::Expires, tight && m_model->showsLastUses());
}

void GenerationTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void GenerationTable::focusInEvent(QFocusEvent* event) {
    QTableView::focusInEvent(event);
    if (!selectionModel()->hasSelection() && event->reason() != Qt::MouseFocusReason)
        selectRow(std::max(0, currentIndex().row()));
}

void GenerationTable::keyPressEvent(QKeyEvent* event) {
    const bool activates =
        event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space;
    if (activates && currentIndex().isValid())
        act(currentIndex().row());
    else
        QTableView::keyPressEvent(event);
}

void GenerationTable::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (const Generation* generation = index.isValid() ? m_model->rows().at(index.row()).generation : nullptr)
        openMenu(*generation, event->globalPos());
}

void GenerationTable::act(int row) {
    const Row& chosen = m_model->rows().at(row);
    if (chosen.generation != nullptr)
        openMenu(*chosen.generation,
                 viewport()->mapToGlobal(visualRect(m_model->index(row, GenerationModel::Keys)).bottomLeft()));
    else
        m_model->toggle(row);
}

void GenerationTable::openMenu(const Generation& generation, const QPoint& where) {
    const Bytes version = generation.id.version;
    const QString name = plainCaption(fontMetrics().elidedText(versionText(version), Qt::ElideMiddle, 220));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const int database = generation.id.family.database;
    const Picture& there = m_picture->of(database);
    const bool isHome = database == m_picture->keyspace.database;
    const Rules& rules = isHome ? m_rules : there.rules;
    const auto addEdit = [&](const QString& caption, const RulesEdit& edit) {
        menu->addAction(caption, this, [this, database, edit] { emit m_requests.editRulesIn(database, edit); });
    };
    const Bytes own = m_picture->familyCount() > 1 ? generation.id.fullName() : version;
    const auto drop = [](std::set<Bytes>& names, const Generation& named) {
        std::erase_if(names, [&](const Bytes& spelling) { return named.isAmong({spelling}); });
    };
    const auto members = m_picture->membersOf(generation.family);
    if (generation.isAmong(rules.current))
        addEdit(tr("Stop marking %1 as &current").arg(name), [=](Rules& edited) { drop(edited.current, generation); });
    else
        addEdit(tr("Mark %1 as &current").arg(name), [=, picture = m_picture](Rules& edited) {
            if (picture->familyCount() <= 1)
                edited.current.clear();
            for (const Generation& member : members)
                edited.current.erase(member.id.fullName());
            edited.current.insert(own);
        });
    if (generation.isAmong(rules.pinned))
        addEdit(tr("Un&pin %1").arg(name), [=](Rules& edited) { drop(edited.pinned, generation); });
    else
        addEdit(tr("&Pin %1").arg(name), [own](Rules& edited) { edited.pinned.insert(own); });
    if (!isHome && rules.accepted)
        addEdit(tr("&Stop using this layout in database %1").arg(database), [layout = generation.id.family.layout](
                                                                                Rules& edited) {
            if (edited.scheme.layouts.size() == 1)
                edited.accepted = false;
            else
                std::erase_if(edited.scheme.layouts, [&](const Layout& other) { return other.text() == layout; });
        });
    if (generation.measure.withoutTtl && generation.measure.withoutTtl->value >= 1)
        menu->addAction(tr("Keys with no &TTL…"), this,
                        [this, family = generation.id.family] { emit m_requests.askAboutTtl(family); })
            ->setEnabled(m_canPurge);
    menu->addAction(tr("Copy the &version"), [version] { QApplication::clipboard()->setText(printable(version)); });
    menu->addSeparator();

    if (!rules.accepted) {
        menu->addAction(tr("&Review the layout to purge…"), this, [this] { emit m_requests.reviewLayouts({}); });
    } else {
        const std::set only{generation.id};
        const Order force{.kind = Order::Kind::Force, .names = {generation.id.fullName()}, .database = database};
        QAction* one = m_picture->plan.ids().contains(generation.id)
                           ? menu->addAction(onServer(tr("Pur&ge %1").arg(name), plainCaption(m_server)), this,
                                             [this, only] { emit m_requests.purge({.only = only}); })
                           : menu->addAction(tr("Pur&ge %1…").arg(name), this,
                                             [this, force] { emit m_requests.confirmPurge(force); });
        one->setEnabled(m_canPurge && !planPurge(there, force).doomed.empty());
        menu->addAction(tr("Purge &all but %1…").arg(name), this,
                        [this, force] {
                            emit m_requests.confirmPurge(
                                {.kind = Order::Kind::AllBut, .names = force.names, .database = force.database});
                        })
            ->setEnabled(m_canPurge);
    }
    menu->popup(where);
}

} // namespace tidemark
