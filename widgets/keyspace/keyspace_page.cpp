#include "widgets/keyspace/keyspace_page.h"

#include "core/base/format.h"
#include "core/base/wait.h"
#include "core/health/keyspace_findings.h"
#include "core/model/wording.h"

#include <QButtonGroup>
#include <QHeaderView>

namespace tidemark {

KeyspacePage::KeyspacePage(Requests& requests)
    : m_requests(requests), m_banner(new Banner(requests, Banner::Subject::Keyspace)) {
    QBoxLayout* layout = column(10, {14, 10, 14, 0});
    layout->addWidget(m_banner);
    layout->addWidget(makeMapCard(), 4);
    layout->addWidget(makeListCard(), 5);
    setLayout(layout);
    connect(m_patterns, &PatternList::moved, this, &KeyspacePage::follow);
    connect(m_patterns, &PatternList::sweepWanted, this, &KeyspacePage::sweep);
    connect(m_sweep, &QPushButton::clicked, this, &KeyspacePage::sweep);
    connect(m_map, &Treemap::chosen, m_patterns, &PatternList::choose);
    connect(m_up, &QPushButton::clicked, this, [this] { m_patterns->choose(&m_tree); });
    follow();
}

QWidget* KeyspacePage::makeMapCard() {
    QBoxLayout* header = row(6);
    header->addWidget(heading(tr("Where the memory is")));
    header->addWidget(m_up);
    header->addWidget(m_note, 1);
    header->addWidget(plainLabel(tr("Last used"), "muted", scaledFont(0.92)));
    for (std::size_t age = 0; auto& [swatch, caption] : m_legend) {
        header->addSpacing(4);
        header->addWidget(swatch = plainLabel());
        header->addWidget(caption = plainLabel(ageText(static_cast<Age>(age++)), "muted", scaledFont(0.92)));
    }
    m_up->setObjectName("allPatterns");
    m_up->setText(tr("‹ All patterns"));
    QBoxLayout* card = column(6, {15, 9, 15, 13});
    card->addLayout(header);
    card->addWidget(m_map, 1);
    return frame("card", card);
}

QWidget* KeyspacePage::makeListCard() {
    auto* lists = new QStackedWidget;
    lists->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    auto* choices = new QButtonGroup(this);
    QBoxLayout* header = row(4);
    for (const auto& [caption, list] :
         {std::pair<QString, QWidget*>{tr("&Patterns"), m_patterns}, {tr("&Largest keys"), m_largest}}) {
        QPushButton* choice = button(caption, "choice");
        choice->setCheckable(true);
        choice->setChecked(list == m_patterns);
        choice->setAccessibleName(tr("Show %1").arg(list->accessibleName()));
        choices->addButton(choice, lists->addWidget(list));
        header->addWidget(choice);
    }
    connect(choices, &QButtonGroup::idToggled, this, [this, lists, choices] {
        lists->setCurrentIndex(choices->checkedId());
        follow();
    });
    m_largest->header()->setStretchLastSection(false);
    m_largest->header()->setMaximumSectionSize(-1);
    m_largest->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_sweep->setObjectName("sweep");
    header->addStretch();
    header->addWidget(m_hint);
    header->addWidget(m_sweep);
    QBoxLayout* card = column(6, {10, 7, 10, 10});
    card->addLayout(header);
    card->addWidget(lists, 1);
    return frame("card", card);
}

void KeyspacePage::display(const Dashboard& dashboard) {
    m_banner->display(dashboard);
    if (std::exchange(m_inventory, dashboard.inventory) != dashboard.inventory)
        displayInventory();
    for (std::size_t age = 0; const auto& [swatch, caption] : m_legend) {
        QPixmap colour(10, 10);
        colour.fill(theme().of(static_cast<Age>(age)));
        swatch->setPixmap(colour);
        for (QLabel* part : {swatch, caption})
            part->setVisible(m_tree.load.byAge.at(age) > 0);
        ++age;
    }
    if (!m_inventory)
        say(m_note, " ", "muted");
    else if (!dashboard.inventoryProblem.isEmpty() || m_inventory->gap)
        say(m_note, m_inventory->gap ? tr("incomplete, because %1").arg(*m_inventory->gap) : dashboard.inventoryProblem,
            "warning");
    else if (!m_inventory->walked)
        say(m_note, tr("from a sample; measuring every key, %1").arg(percentText(dashboard.stocktaking.value_or(0))),
            "muted");
    else if (!m_inventory->doubt.isEmpty())
        say(m_note, m_inventory->doubt, "warning");
    else
        say(m_note,
            tr("measured %1")
                .arg(unixNow() - m_inventory->unixTime < 15 ? tr("just now")
                                                            : agoText(unixNow() - m_inventory->unixTime)),
            "muted");
}

void KeyspacePage::displayInventory() {
    const Inventory none;
    const Inventory& inventory = m_inventory ? *m_inventory : none;
    m_tree = treeOf(inventory);
    // One application's patterns need not hide under a single row.
    if (m_tree.branches.size() == 1 && !m_tree.branches.front().branches.empty())
        m_tree.branches = std::vector(std::move(m_tree.branches.front().branches));
    m_patterns->display(m_tree, inventory.spansDatabases());
    m_largest->clear();
    m_largest->setColumnHidden(1, !inventory.spansDatabases());
    for (const LargeKey& key : inventory.largest)
        new QTreeWidgetItem(m_largest, {printable(key.name), QString::number(key.database), printable(key.type),
                                        byteCountText(key.bytes), key.idle ? key.idle->text() : "–"});
}

void KeyspacePage::follow() {
    const PatternTree* opened = m_patterns->opened();
    m_map->display(opened, m_inventory && m_inventory->spansDatabases());
    m_up->setVisible(opened != nullptr && opened != &m_tree);
    const bool chosen = m_patterns->chosen() != nullptr && m_largest->isHidden();
    m_sweep->setEnabled(chosen);
    m_hint->setVisible(!chosen);
}

void KeyspacePage::sweep() {
    if (const PatternTree* chosen = m_patterns->chosen())
        emit m_requests.confirmSweep(sweepOf(*chosen, *m_inventory));
}

} // namespace tidemark
