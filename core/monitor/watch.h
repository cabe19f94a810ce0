#pragma once

#include "core/base/job.h"
#include "core/connection/server.h"
#include "core/model/picture.h"

namespace tidemark {

class LiveCensus;

/// The latest news from a watch.
struct Snapshot {
    std::shared_ptr<const Picture> picture; ///< the last good one; null until the first
    double unixTime = 0;                    ///< when it was taken
    std::optional<QString> trouble;         ///< why there is no newer one
    WayIn wayIn;
    bool gaveUp = false;                ///< only a change to the connection can help
    std::optional<double> walkProgress; ///< while the first walk runs
};

/// Watches one server from a thread of its own, and reconnects after faults. Its methods are for the thread that made
/// it, and none of them waits for the network, the destructor included.
class Watch {
public:
    Watch(Target target, Rules rules);

    /// A snapshot, if there is one that has not been taken yet.
    std::optional<Snapshot> take() { return m_snapshots.take(); }
    void setRules(Rules rules);
    /// Asks for fresh figures now, because the caller has changed the server or knows better from a full check.
    void recount(Evidence learnt = {});

    [[nodiscard]] const std::shared_ptr<OwnReads>& ownReads() const { return m_ownReads; }

private:
    struct Request {
        Rules rules;
        std::optional<Evidence> recount;
    };

    /// Ends early for a request, or for a walk that a person is waiting for.
    std::optional<Request> rest(double until, const LiveCensus* census, const std::stop_token& stop);
    void run(const std::stop_token& stop, Rules rules);

    Target m_target;
    Rules m_rules;
    std::shared_ptr<OwnReads> m_ownReads = std::make_shared<OwnReads>();
    Mailbox<Request> m_requests;
    Mailbox<Snapshot> m_snapshots;
    Job<> m_job;
};

} // namespace tidemark
