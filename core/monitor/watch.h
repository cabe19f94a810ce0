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
    std::uint64_t recounts = 0;         ///< how many requests it has taken into account
    bool gaveUp = false;                ///< only a change to the connection can help
    std::set<GenerationId> wereCurrent; ///< seen to be the only one of their family in use
    std::vector<Layout> savedLayouts;   ///< the address's, in place of which the picture may have proposals
    std::vector<std::shared_ptr<const std::vector<Proposal>>> proposals; ///< by database
    std::optional<double> walkProgress;                                  ///< while the first walk runs
};

/// Watches one server from a thread of its own, and reconnects after faults. Its methods are for the thread that made
/// it, and none of them waits for the network, the destructor included.
class Watch {
public:
    /// `rules` must outlive it.
    Watch(Target target, RulesByDatabase rules, Attention attention = Attention::OnScreen);

    /// A snapshot, if there is one that has not been taken yet.
    std::optional<Snapshot> take() { return m_snapshots.take(); }
    /// Looks again at once, because the rules have changed.
    void wake() { recount({}); }
    /// Asks for fresh figures now, because the caller has changed the server or knows better from a full check.
    /// Returns the number that Snapshot::recounts reaches when it has done so.
    std::uint64_t recount(std::map<int, Evidence> learnt);

    [[nodiscard]] const std::shared_ptr<OwnReads>& ownReads() const { return m_ownReads; }

private:
    struct Request {
        std::map<int, Evidence> learnt; ///< of the databases to count again
        std::uint64_t number = 0;
    };

    /// Ends early for a request, or for a walk that a person is waiting for.
    std::optional<Request> rest(double until, const ServerCensus* census, const std::stop_token& stop);
    void run(const std::stop_token& stop);

    Target m_target;
    RulesByDatabase m_rules;
    Attention m_attention;
    std::shared_ptr<OwnReads> m_ownReads = std::make_shared<OwnReads>();
    std::uint64_t m_requested = 0;
    Mailbox<Request> m_requests;
    Mailbox<Snapshot> m_snapshots;
    Job<> m_job;
};

} // namespace tidemark
