#pragma once

#include "core/settings/rule_book.h"

namespace tidemark {

/// The rule books of one server's databases. Any thread may use it.
class RuleShelf {
public:
    /// The options are for the target's own database. Unless `stored`, nothing is read or saved.
    RuleShelf(Target target, bool stored, const RulesEdit& options,
              RuleBook::Follows follows = RuleBook::Follows::Everything);

    RuleBook& home() { return m_home; }
    RuleBook& book(int database);
    /// Those in force there. Another database's are read again if they can be.
    Rules rules(int database);
    /// For a purge: throws Failure if the settings cannot be read.
    Rules require(int database);

private:
    Target m_target;
    bool m_stored;
    RuleBook::Follows m_follows;
    RuleBook m_home;
    std::mutex m_mutex;
    std::map<int, RuleBook> m_others;
};

} // namespace tidemark
