#pragma once

#include "core/model/inventory.h"

#include <QTreeWidget>

namespace tidemark {

/// The table of patterns, which unfolds into narrower ones.
class PatternList : public QTreeWidget {
    Q_OBJECT

public:
    PatternList();
    /// Keeps what is unfolded and chosen. Refers to the tree until the next call.
    void display(const PatternTree& tree, bool namesDatabases);
    void choose(const PatternTree* branch);
    /// Null if there is none.
    [[nodiscard]] const PatternTree* chosen() const;
    /// The one whose branches the chosen row is among, or that row's own while it is unfolded.
    [[nodiscard]] const PatternTree* opened() const;

signals:
    void moved();
    void sweepWanted();

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void fill(QTreeWidgetItem* item, const PatternTree& tree);

    const PatternTree* m_tree = nullptr;
};

} // namespace tidemark
