#pragma once

#include "core/settings/store.h"

#include <mutex>

namespace tidemark {

/// The rules in force for one connection: the saved ones with a command line's options on top, following what any
/// program saves later. Any thread may use it.
class RuleBook {
public:
    enum class Follows { Everything, Protections };

    /// With no target, nothing is read or saved.
    RuleBook(std::optional<Target> target, const RulesEdit& options, Follows follows = Follows::Everything);

    /// Reads the settings again. If they cannot be used they may hold pins, so nothing may be deleted.
    Result<void> refresh();
    [[nodiscard]] Rules rules() const;
    /// For a purge: refreshes, and throws Failure if that fails.
    Rules require();
    /// Takes effect even if it cannot be saved.
    Result<void> edit(const RulesEdit& change);

private:
    std::optional<Target> m_target;
    Follows m_follows = Follows::Everything;
    mutable std::mutex m_mutex;
    Rules m_saved; ///< as last read
    Rules m_rules;
};

} // namespace tidemark
