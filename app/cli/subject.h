#pragma once

#include "app/cli/console.h"
#include "app/options.h"
#include "core/census/observe.h"
#include "core/health/findings.h"
#include "core/history/purge_log.h"
#include "core/settings/rule_shelf.h"

namespace tidemark {

/// The server that a command is about, with its saved rules and the options on top.
struct Subject {
    Target target;
    Rules rules;
    bool stored = false; ///< it has settings and a history on disk
    std::shared_ptr<RuleShelf> shelf;

    /// An unreadable log is told about, and stops nothing.
    [[nodiscard]] PurgeLog purgeLog(Console& console) const;
    [[nodiscard]] Past past(Console& console, const Scheme& scheme) const;
    /// Looks at the address's database, for at least `seconds`, and then at the others. One of those that has no
    /// layout is only sampled.
    [[nodiscard]] Picture wholeServer(Console& console, Server& server, Effort effort = Effort::Full,
                                      double seconds = 0) const;
    [[nodiscard]] std::vector<Finding> findings(Console& console, Server& server, const Picture& picture,
                                                const std::optional<Forecast>& forecast,
                                                Effort effort = Effort::Full) const;
};

/// With the passwords that the keychain has for it.
Target withKeychain(const Console& console, const SavedConnection& connection);
/// Fills in passwords that were not given: from the keychain, and on a terminal by asking if the server wants one.
Target withPasswords(Console& console, const SavedConnection& connection);

} // namespace tidemark
