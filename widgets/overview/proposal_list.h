#pragma once

#include "core/discovery/discovery.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

namespace tidemark {

/// The layouts that the keys suggest, each with what it catches and a button that accepts it.
class ProposalList : public QFrame {
    Q_OBJECT

public:
    explicit ProposalList(Requests& requests);
    void display(const std::vector<Proposal>& proposals);

private:
    struct Entry {
        QLabel* catches = nullptr;
        QLabel* versions = nullptr;
        QLabel* examples = nullptr;
    };

    void rebuild(const std::vector<Proposal>& proposals);

    Requests& m_requests;
    QBoxLayout* m_list = column(14, {0, 0, 8, 0});
    std::vector<Proposal> m_shown;
    std::vector<Entry> m_entries;
};

} // namespace tidemark
