#pragma once

#include "core/base/bytes.h"

#include <set>

namespace tidemark {

/// A reason why what a server says about its keys' use cannot be relied on.
struct Doubt {
    enum class Kind {
        Ids,        ///< the "versions" are not versions
        Traits,     ///< cache cannot be told from data
        Gap,        ///< some keys are on nodes that were not asked
        Unrecorded, ///< there are no idle times
        Untrue,     ///< there are, but they are not those of the application's reads
        Replica,    ///< one that may serve reads was not asked
        Fork,       ///< reads leave no trace just now
    };

    Kind kind = Kind::Unrecorded;
    QString cause; ///< a clause: "the allkeys-lfu policy does not record when keys are read"

    /// A sentence that says what would settle it.
    [[nodiscard]] QString remedy() const;
    bool operator<(const Doubt& other) const { return std::tie(kind, cause) < std::tie(other.kind, other.cause); }
};

/// Several can hold at once, and none hides another. The hardest to settle comes first.
struct Doubts : std::set<Doubt> {
    using set::set;

    [[nodiscard]] bool has(Doubt::Kind kind) const { return std::ranges::contains(*this, kind, &Doubt::kind); }
    /// Those that leave every generation unsure. A fork passes by itself, and traits say nothing of use.
    [[nodiscard]] Doubts aboutUse() const;
    /// "a, and b"
    [[nodiscard]] QString causes() const;
    [[nodiscard]] QString remedies() const;
};

} // namespace tidemark
