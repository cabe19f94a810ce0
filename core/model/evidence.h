#pragma once

#include "core/base/bytes.h"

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
        bool gone = false; ///< the key no longer exists, but its use still counts
    };

    /// Whether a use at this moment would tell something new, and is worth ruling out a shared integer for.
    [[nodiscard]] bool wouldRank(double usedAt) const;
    void note(BytesView key, double usedAt);
    /// A use too close to the known ones to rank. It can only make the latest use later.
    void noteUnranked(double usedAt) { m_latestUnranked = std::max(m_latestUnranked, usedAt); }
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
};

/// One generation's use, under each layout in which it has keys.
struct Usage {
    std::map<std::size_t, RecentUse> byLayout;

    [[nodiscard]] RecentUse overall() const;
};

/// A reason why no idle time of this server can be relied on.
struct Doubt {
    enum class Kind { Unrecorded, Replica, Ids, Gap };

    Kind kind = Kind::Unrecorded;
    QString cause;  ///< a clause: "the allkeys-lfu policy keeps no idle times"
    QString remedy; ///< a sentence that says what would settle it
};

/// All that the verdict rules know about use.
struct Evidence {
    std::map<Bytes, Usage, std::less<>> generations;
    double now = 0;
    double forkSeconds = 0;      ///< time in which reads left no trace
    double trustedSince = never; ///< any key may have been read up to this moment without a trace
    std::optional<Doubt> doubt;
    std::optional<Bytes> pointer; ///< the pointer key's value, if one is set up; empty if it is missing

    [[nodiscard]] bool catchesIds() const { return doubt && doubt->kind == Doubt::Kind::Ids; }
    void merge(const Evidence& other);
};

} // namespace tidemark
