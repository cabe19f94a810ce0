#pragma once

#include "core/model/doubts.h"
#include "core/model/generation_id.h"
#include "core/model/last_uses.h"

#include <limits>
#include <map>
#include <optional>

namespace tidemark {

/// Idle times are whole seconds, so a moment worked out from one is only this good.
constexpr double idleResolution = 1;
constexpr double never = -std::numeric_limits<double>::infinity();

/// The most recently used keys that were seen in some set of keys.
class RecentUse {
public:
    static constexpr std::size_t kept = 10;

    struct Witness {
        Bytes key;
        double usedAt = 0;
        NameHash hash = 0;
        bool gone = false; ///< the key no longer exists, but its use still counts
    };

    void note(BytesView key, double usedAt, NameHash hash = 0);
    void noteGone(BytesView key);
    void merge(const RecentUse& other);

    [[nodiscard]] double latest() const;
    /// The tenth most recent use, or the least recent if there are fewer. One stray read does not move it.
    [[nodiscard]] double steady() const { return m_witnesses.empty() ? never : m_witnesses.back().usedAt; }
    /// Most recent first.
    [[nodiscard]] const std::vector<Witness>& witnesses() const { return m_witnesses; }

private:
    std::vector<Witness> m_witnesses;
    double m_latestUnranked = never;
    double m_leastToRank = never; ///< saves most uses a look at the witnesses
};

/// What is known of one generation's use.
struct Usage {
    RecentUse recent;
    LastUses uses;
    NameSketch names;
    bool wasCurrent = false; ///< a watch has seen it be the only one in use
    // Where there are no idle times:
    std::optional<bool> warm; ///< some LFU counter is above zero
    std::int64_t hottest = 0; ///< the highest of them
    bool stirs = false;       ///< it grew, or a counter rose, while it was being checked

    void noteUse(BytesView key, NameHash hash, double usedAt) {
        recent.note(key, usedAt, hash);
        uses.note(hash, usedAt);
    }
};

/// All that the verdict rules know about use.
struct Evidence {
    std::map<GenerationId, Usage> generations;
    double now = 0;
    double forkSeconds = 0;      ///< time in which reads left no trace
    double trustedSince = never; ///< any key may have been read up to this moment without a trace
    double forkEndedAt = never;  ///< of one that was long enough to hide a rollback
    double startedAt = never;    ///< the server
    double loadedAt = never;     ///< about when it had read its file
    bool saysItLoaded = false;   ///< if not, it may have had none
    Doubts doubts;
    std::map<Bytes, Bytes> pointers; ///< the value of each pointer key that could be asked; empty if it is missing

    [[nodiscard]] bool catchesIds() const { return doubts.has(Doubt::Kind::Ids); }
    /// Loading a key counts as its use, unless the file had its idle time.
    [[nodiscard]] bool isOnlyLoading(double usedAt) const {
        return usedAt > startedAt - 2 * idleResolution && usedAt < loadedAt;
    }
    /// A long fork has just ended, and what seems to be deployed has not been used since.
    [[nodiscard]] bool mayHideRollback(double deployedUsedAt, double quiet) const {
        return !doubts.has(Doubt::Kind::Fork) && now - forkEndedAt < quiet &&
               deployedUsedAt < forkEndedAt - idleResolution;
    }
    void merge(const Evidence& other);
};

} // namespace tidemark
