#pragma once

#include "core/base/job.h"
#include "core/census/census.h"
#include "core/census/survey.h"
#include "core/model/picture.h"

namespace tidemark {

/// What a watch must not forget when it reconnects.
struct Recollection {
    double trustedSince = never;
    std::set<Bytes> primaries; ///< their run ids
    double walkedAt = never;
};

/// Keeps an observation of one server up to date at a small, steady cost: INFO and a small random draw at each
/// look, and a walk in the background when the figures have drifted. Lives on the watch's thread, for one connection.
class LiveCensus {
public:
    LiveCensus(const Target& target, Rules rules, std::shared_ptr<OwnReads> ownReads, Recollection& recollection,
               const std::stop_token& stop);

    Observation look();
    /// After a failover or a resharding these connections are no longer the server. May block.
    bool isOutdated();
    /// The scheme must be the same. With `recount`, takes in that evidence and walks again at once.
    void update(const Rules& rules, const std::optional<Evidence>& recount);

    /// A person is waiting for the walk that is running.
    [[nodiscard]] bool awaitsWalk() const { return m_walker.isPending() && m_urgency == Urgency::Watching; }
    [[nodiscard]] bool hasAwaitedWalk() const { return awaitsWalk() && m_walker.isDone(); }
    [[nodiscard]] std::optional<double> firstWalkProgress() const;

private:
    struct Walk {
        Tally tally;
        Evidence evidence;
        ServerInfo before;
        std::optional<QString> gap;
        double startedAt = 0;
    };

    /// On a thread and connections of its own.
    void startWalk(Depth depth, Urgency urgency);
    void collectWalk();
    void reviewCircumstances();
    Tally probe();
    Tally poolDraws(Tally fresh);
    Drift noteDrift();
    void walkIfDue(const Census& census, const Drift& drift);

    Server m_server;
    Rules m_rules;
    std::shared_ptr<OwnReads> m_ownReads;
    Recollection& m_recollection;
    Evidence m_evidence;
    KeyProbe m_probe;
    RateMeter m_meter;

    std::optional<Walk> m_walk;
    std::deque<Tally> m_draws; ///< the latest few, while the keyspace is steady
    std::int64_t m_keysAtFirstDraw = 0;
    std::map<double, double> m_added; ///< keys added since the walk, by the moment of each look
    std::shared_ptr<const std::vector<SampledKey>> m_sample;
    bool m_recountWanted = true;
    double m_nextDial = 0;
    double m_nextReview;
    Urgency m_urgency = Urgency::Watching;
    std::atomic<double> m_progress = 0;
    Job<Walk> m_walker;
};

} // namespace tidemark
