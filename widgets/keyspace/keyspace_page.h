#pragma once

#include "widgets/banner.h"
#include "widgets/keyspace/pattern_list.h"
#include "widgets/keyspace/treemap.h"

#include <QStackedWidget>

namespace tidemark {

/// Where the memory is, by pattern and by last use, and the largest keys.
class KeyspacePage : public QWidget {
    Q_OBJECT

public:
    explicit KeyspacePage(Requests& requests);
    void display(const Dashboard& dashboard);
    void displayBanner(const Dashboard& dashboard) { m_banner->display(dashboard); }

private:
    QWidget* makeMapCard();
    QWidget* makeListCard();
    void displayInventory();
    void follow();
    void sweep();

    Requests& m_requests;
    std::shared_ptr<const Inventory> m_inventory;
    PatternTree m_tree;
    Banner* m_banner;
    QPushButton* m_up = button({}, "link");
    ElidedLabel* m_note = new ElidedLabel("muted", scaledFont(0.92));
    std::array<std::pair<QLabel*, QLabel*>, std::tuple_size_v<BytesByAge>> m_legend;
    Treemap* m_map = new Treemap;
    PatternList* m_patterns = new PatternList;
    QTreeWidget* m_largest =
        listView({tr("Key"), tr("db"), tr("Type"), tr("Memory"), tr("Last used")}, tr("Largest keys"));
    QPushButton* m_sweep = button(tr("&Sweep this pattern…"));
    QLabel* m_hint = plainLabel(tr("Choose a pattern to sweep it."), "muted", scaledFont(0.92));
};

} // namespace tidemark
