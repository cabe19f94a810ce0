#pragma once

#include "core/census/key_probe.h"
#include "core/purge/check.h"

namespace tidemark {

/// The full check for a plain purge, made before anybody has asked for one, with the connections that made it.
/// It belongs to one job's thread, and deletes nothing.
class CheckAhead {
public:
    static constexpr double goodFor = 600;
    /// Fewer are checked at the click in a moment, and a new check knows more.
    static constexpr std::int64_t leastKeys = 100'000;

    /// Blocks. It takes little from a busy server, until `isAwaited` says that a person is waiting after all.
    CheckAhead(Target target, const Rules& rules, const Recalled& recalled, std::shared_ptr<OwnReads> ownReads,
               const std::stop_token& stop, const std::function<bool()>& isAwaited, const ProgressSink& progress);

    /// Whether it still stands under these rules, after a probe on every node of each generation's most recently used
    /// keys and of a fresh sample. The rules may have been accepted since. Blocks for two round trips.
    bool stands(const Rules& rules, std::size_t sampleKeys);

    Server& server() { return m_server; }
    Check& check() { return m_check; }

private:
    Server m_server;
    Check m_check;
    KeyProbe m_probe;
};

} // namespace tidemark
