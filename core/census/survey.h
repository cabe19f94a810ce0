#pragma once

#include "core/census/key_probe.h"
#include "core/census/known_data.h"
#include "core/census/tally.h"
#include "core/census/walk.h"
#include "core/model/rules.h"

#include <QHash>
#include <QVarLengthArray>

namespace tidemark {

/// How many keys of each group a survey probes.
struct Depth {
    static constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();

    std::int64_t sizes = all; ///< the first ones; then enough others, at random, for a margin of 2%
    std::int64_t uses = all;  ///< at most; fewer once a generation is plainly in use right now
    std::int64_t ttls = all;  ///< with the other traits
    bool everyUse = false;    ///< read on in generations that are plainly in use, to count exactly how much

    bool roughSizes = false;    ///< good enough where no key is a large collection
    std::int64_t discovery = 0; ///< keys in a sample for discovery, with their idle times and TTLs

    static Depth exact() { return {.everyUse = true}; }
    static Depth full() { return {.sizes = 5'000, .uses = 20'000, .ttls = 2'000}; }
    static Depth check() { return {.sizes = 2'000, .ttls = 2'000}; }
    /// For repeating. Idle and TTL probes show in other dashboards' hit ratios, so they are few.
    static Depth light() { return {.sizes = 2'000, .uses = 15, .ttls = 100}; }
    /// The same under LFU, where it takes many counters to call a generation cold.
    static Depth counters() { return {.sizes = 2'000, .uses = 2'000, .ttls = 100}; }
};

/// A purge's part in a survey.
struct Listing {
    /// Whether every key of this generation is wanted, with its traits.
    std::function<bool(const GenerationId&)> wants;
    /// For a sweep: whether this key is wanted wherever it is, with its size too.
    std::function<bool(BytesView)> wantsKey;
    bool evenInUse = false;
    std::function<void(const Shard&, const GroupId&, const ProbedKey&)> take;
};

/// Sorts names into groups and probes a part of each for size, use and TTL. Used on the job's thread.
class Survey {
public:
    Survey(Server& server, const Rules& rules, Depth depth, Evidence& evidence, std::optional<Listing> listing = {});

    /// Queues the probes that these names call for.
    void take(Shard& shard, Names names);
    /// Call when the server's pipelines have run dry.
    Tally finish(bool whole);

private:
    /// What every key needs comes first, so that among thousands of groups it costs few reads of memory.
    struct alignas(64) Group {
        Usage* usage = nullptr;
        std::int64_t inSample = 0;
        std::int64_t ttlsAsked = 0;
        std::int64_t usesAsked = 0;
        std::int64_t usedJustNow = 0;
        bool sizesDenied = false;
        bool isListed = false;
        bool sharesIntegers = false;
        std::optional<double> laterShare;       ///< once the first keys are measured: how many of the rest will be
        QVarLengthArray<NameHash, 10> newNames; ///< on their way to the usage's sketch, which is far away in memory
        GroupTally tally;
        GroupId id;
        std::vector<std::int64_t> keysByShard;

        void prefetch() const;
        void noteName(NameHash name);
        void handOverNames();
    };
    enum class Part { First, Later, Neither };
    struct Asked {
        std::size_t group = 0;
        Part part = Part::First;
        std::optional<std::size_t> placeInSample;
        bool isListed = false;
    };
    using Index = QHash<Bytes, std::size_t>;

    std::size_t groupOf(Scheme::Place place);
    Part choosePart(Group& group, BytesView name);
    /// Among thousands of generations, a small one gets few probes, except in a purge's check.
    [[nodiscard]] bool isMinor(const Group& group) const;
    ProbedKey::Questions questionsFor(Group& group, Asked& asked);
    std::optional<std::size_t> addToSample(std::size_t group, BytesView name);
    void keepName(Group& group, BytesView name);
    void takeAnswers(const Shard& shard, const Asked& asked, const ProbedKey& key);
    void takeSize(const Asked& asked, const ProbedKey& key);
    void takeStamp(Group& group, const ProbedKey& key);
    void takeTraits(const Asked& asked, const ProbedKey& key);

    Server& m_server;
    Rules m_rules;
    Depth m_depth;
    Evidence& m_evidence;
    std::optional<Listing> m_listing;
    KeepAudit m_audit;
    KeyProbe m_probe;
    double m_start;
    bool m_isCluster;

    KnownData m_knownData;
    std::vector<Group> m_groups;
    std::vector<Index> m_versions; ///< by layout
    Bytes m_lookup;                ///< a buffer for a key into an index
    Index m_kept;
    Index m_prefixes;
    Tally m_tally;
    std::vector<std::size_t> m_sampleGroups; ///< the group of each key in the tally's sample
    std::size_t m_sampleBytes = 0;
    std::size_t m_nameBytes = 0;
    std::size_t m_stamps = 0;
};

/// Makes a fresh survey for each attempt, and walks every key with it.
/// If the sizes are vague or leave much of used memory unexplained, walks again and measures them all.
Tally surveyAll(Server& server, Depth depth, const std::function<std::unique_ptr<Survey>(Depth)>& makeSurvey,
                const ProgressSink& progress, const NameFilter& filter = {});

} // namespace tidemark
