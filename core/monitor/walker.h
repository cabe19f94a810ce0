#pragma once

#include "core/base/mailbox.h"
#include "core/census/survey.h"

#include <thread>

namespace tidemark {

/// One walk of the keyspace, on a thread and connections of its own. Destroying it cancels the walk.
class Walker {
public:
    struct Walk {
        Tally tally;
        Evidence evidence;
        ServerInfo before;
        std::optional<QString> gap;
        double startedAt = 0;
    };

    Walker(const Target& target, const Rules& rules, Depth depth, Urgency urgency,
           const std::shared_ptr<OwnReads>& ownReads);

    [[nodiscard]] bool isDone() const { return m_done; }
    /// Once it is done: the walk, or why it failed.
    std::optional<Result<Walk>> take() { return m_result.take(); }
    [[nodiscard]] double progress() const { return m_progress; }
    [[nodiscard]] Urgency urgency() const { return m_urgency; }

private:
    Urgency m_urgency;
    Mailbox<Result<Walk>> m_result;
    std::atomic<bool> m_done = false;
    std::atomic<double> m_progress = 0;
    std::jthread m_thread;
};

} // namespace tidemark
