#include "core/settings/rule_book.h"

#include "core/base/failure.h"

namespace tidemark {

RuleBook::RuleBook(std::optional<Target> target, const RulesEdit& options, Follows follows)
    : m_target(std::move(target)) {
    std::ignore = refresh();
    options(m_rules);
    m_follows = follows;
}

Result<void> RuleBook::refresh() {
    const std::scoped_lock lock(m_mutex);
    return (m_target ? SettingsStore().load(*m_target) : m_saved).transform([this](const Rules& saved) {
        // What an option has overridden stays, except that a new protection always counts.
        const auto follow = [&](auto... fields) {
            ((m_rules.*fields = (m_rules.*fields == m_saved.*fields ? saved : m_rules).*fields), ...);
        };
        if (m_follows == Follows::Everything)
            follow(&Rules::scheme, &Rules::accepted, &Rules::declined, &Rules::current, &Rules::pinned,
                   &Rules::keepPrevious, &Rules::quietSeconds, &Rules::ignoreReplicas, &Rules::cacheWithoutTtl,
                   &Rules::dataWithoutTtl, &Rules::limit, &Rules::redLine);
        m_rules.addProtections(saved, std::exchange(m_saved, saved));
    });
}

Rules RuleBook::rules() const {
    const std::scoped_lock lock(m_mutex);
    return m_rules;
}

Rules RuleBook::require() {
    if (const auto read = refresh(); !read)
        throw Failure(read.error());
    return rules();
}

Result<void> RuleBook::edit(const RulesEdit& change) {
    const std::scoped_lock lock(m_mutex);
    change(m_rules);
    return m_target ? SettingsStore().edit(*m_target, change) : Result<void>();
}

} // namespace tidemark
