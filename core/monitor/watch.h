#pragma once

#include "core/base/job.h"
#include "core/monitor/server_census.h"

namespace tidemark {

/// The latest news from a watch.
struct Snapshot {
    std::shared_ptr<const Picture> picture; ///< the last good one; null until the first
    double unixTime = 0;                    ///< when it was taken
    std::optional<QString> trouble;         ///< why there is no newer one
    WayIn wayIn;
    bool gaveUp = false;                ///< only a change to the connection can help
    std::set<GenerationId> wereCurrent; ///< seen to be the only one of their family in use
    std::optional<double> walkProgress; ///< while the first walk runs
};

/// Watches one server from a thread of its own, and reconnects after faults. Its methods are for the thread that made
/// it, and none of them waits for the network, the destructor included.
class Watch {
public:
    /// `rules` must outlive it.
    Watch(Target target, RulesByDatabase rules);

    /// A snapshot, if there is one that has not been taken yet.
    std::optional<Snapshot> take() { return m_snapshots.take(); }
    /// Looks again at once, because the rules have changed.
    void wake() { recount({}); }
    /// Asks for fresh figures now, because the caller has changed the server or knows better from a full check.
    void recount(std::map<int, Evidence> learnt);

    [[nodiscard]] const std::shared_ptr<OwnReads>& ownReads() const { return m_ownReads; }

private:
    using Request = std::map<int, Evidence>; ///< the databases to count again

    /// Ends early for a request, or for a walk that a person is waiting for.
    std::optional<Request> rest(double until, const ServerCensus* census, const std::stop_token& stop);
    void run(const std::stop_token& stop);

    Target m_target;
    RulesByDatabase m_rules;
    std::shared_ptr<OwnReads> m_ownReads = std::make_shared<OwnReads>();
    Mailbox<Request> m_requests;
    Mailbox<Snapshot> m_snapshots;
    Job<> m_job;
};

} // namespace tidemark
