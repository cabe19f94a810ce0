#pragma once

#include "core/base/job.h"
#include "core/census/stocktake.h"

namespace tidemark {

/// Keeps a session's inventory fresh at a small cost: a sample now and then, and every key while a person looks at it.
/// Its methods are for the session's thread.
class Stocktaker {
public:
    /// `rules` must outlive it.
    Stocktaker(RulesByDatabase rules, std::shared_ptr<OwnReads> ownReads)
        : m_rules(std::move(rules)), m_ownReads(std::move(ownReads)) {}

    void setShown(bool shown) { m_isShown = shown; }
    /// Forgets the work that is under way, because keys have been deleted or the layouts have changed.
    void renew();
    void startIfDue(const Target& target);
    std::optional<Result<Inventory>> take();
    /// While it measures every key.
    [[nodiscard]] std::optional<double> progress() const;

private:
    RulesByDatabase m_rules;
    std::shared_ptr<OwnReads> m_ownReads;
    bool m_isShown = false;
    bool m_isWhole = false; ///< the last one measured every key, or failed
    double m_startedAt = never;
    double m_cost = 0; ///< seconds that the last one took
    std::atomic<double> m_progress = 0;
    Job<Inventory> m_job;
};

} // namespace tidemark
