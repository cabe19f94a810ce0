#pragma once

#include "core/base/job.h"
#include "core/census/census.h"
#include "core/census/survey.h"
#include "core/model/picture.h"
#include "core/monitor/looking.h"

namespace tidemark {

/// What a watch must not forget when it reconnects.
struct Recollection {
    double trustedSince = never;
    std::set<Bytes> primaries;      ///< their run ids
    std::map<int, double> walkedAt; ///< by database
    std::set<GenerationId> wereCurrent;
    std::map<int, Looking> looking; ///< by database
};

/// Keeps an observation of one database up to date at a small, steady cost: a small random draw at each look, and a
/// walk in the background when the figures have drifted. Lives on the watch's thread.
class LiveCensus {
public:
    /// The server must have this database selected, now and at each look.
    LiveCensus(Server& server, Rules rules, std::shared_ptr<OwnReads> ownReads, Recollection& recollection);

    /// Goes by the server's latest INFO. Without `mayWalk` it starts no walk.
    Observation look(bool mayWalk);
    /// The scheme must be the same.
    void setRules(const Rules& rules) { m_rules = rules; }
    /// Whether walks also keep a wide sample in which to look for layouts. It takes megabytes.
    void setDiscovers(bool discovers) { m_discovers = discovers; }
    /// A few probes a second would take minutes to show that a successor is at work, so for a while it makes more.
    void noteAwaited(std::size_t generations);
    /// Takes in that evidence, and walks again as soon as it may.
    void recount(const Evidence& learnt);

    [[nodiscard]] const Rules& rules() const { return m_rules; }
    [[nodiscard]] bool isWalking() const { return m_walker.isPending() && !m_walker.isDone(); }
    /// A walk has ended, or one is wanted, so the next look should be soon.
    [[nodiscard]] bool isDue() const { return m_walker.isDone() || (m_recountWanted && !m_walker.isPending()); }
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
        bool isForDiscovery = false;
    };

    [[nodiscard]] bool wantsDiscovery() const;
    /// On a thread and connections of its own.
    void startWalk(Depth depth, Urgency urgency);
    void collectWalk();
    void reviewCircumstances();
    Tally probe();
    Tally poolDraws(Tally fresh);
    Drift noteDrift();
    void walkIfDue(const Census& census, const Drift& drift);

    Server& m_server;
    int m_database;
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
    std::shared_ptr<const std::vector<SampledKey>> m_discoverySample;
    double m_discoveredAt = never;
    std::int64_t m_keysAtDiscovery = 0;
    std::size_t m_awaited = 0;
    int m_deepDraws = 0;
    bool m_recountWanted = true;
    bool m_discovers = true;

    Urgency m_urgency = Urgency::Watching;
    std::atomic<double> m_progress = 0;
    Job<Walk> m_walker;
};

} // namespace tidemark
