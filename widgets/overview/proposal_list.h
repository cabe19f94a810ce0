#pragma once

#include "core/discovery/discovery.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

namespace tidemark {

/// The layouts that the keys suggest, each with what it catches, its evidence and a button that accepts it.
class ProposalList : public QFrame {
    Q_OBJECT

public:
    explicit ProposalList(Requests& requests);
    /// The proposals that are not accepted yet. Those of other databases than `ownDatabase` say where they are.
    /// With none, it hides.
    void display(std::vector<Proposal> proposals, int ownDatabase = 0);

private:
    struct Entry {
        QLabel* catches = nullptr;
        QLabel* versions = nullptr;
        QLabel* evidence = nullptr;
        QLabel* examples = nullptr;
    };

    void rebuild(const std::vector<Proposal>& proposals);
    void acceptAll();

    Requests& m_requests;
    QBoxLayout* m_list = column(14, {0, 0, 8, 0});
    QPushButton* m_acceptAll = button(tr("Accept all"));
    std::vector<Proposal> m_shown;

    std::vector<Entry> m_entries;
};

} // namespace tidemark
