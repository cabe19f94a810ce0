#include "core/settings/rule_shelf.h"

namespace tidemark {

RuleShelf::RuleShelf(Target target, bool stored, const RulesEdit& options, RuleBook::Follows follows)
    : m_target(std::move(target)), m_stored(stored), m_follows(follows),
      m_home(stored ? std::optional(m_target) : std::nullopt, options, follows) {}

RuleBook& RuleShelf::book(int database) {
    if (database == m_target.database)
        return m_home;
    const std::scoped_lock lock(m_mutex);
    return m_others
        .try_emplace(
            database, m_stored ? std::optional(m_target.inDatabase(database)) : std::nullopt, [](Rules&) {}, m_follows)
        .first->second;
}

Rules RuleShelf::rules(int database) {
    if (database == m_target.database)
        return m_home.rules();
    std::ignore = book(database).refresh();
    return m_home.rules().carriedOver(book(database).rules());
}

Rules RuleShelf::require(int database) {
    const Rules own = m_home.require();
    return database == m_target.database ? own : own.carriedOver(book(database).require());
}

} // namespace tidemark
