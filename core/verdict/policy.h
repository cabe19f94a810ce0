#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// Which generations a person asks to remove.
struct Order {
    enum class Kind {
        Dead,   ///< those that the full check finds dead; only `versions`, if any are given
        Force,  ///< `versions`, without the idle check
        AllBut, ///< all but `versions`, and the current and pinned ones, without the idle check
    };

    Kind kind = Kind::Dead;
    std::set<Bytes> versions;

    /// Whether this version could be removed, depending on its verdict.
    [[nodiscard]] bool concerns(const Bytes& version) const;
};

struct Spared {
    Bytes version;
    State state = State::Unsure;
    QString reason;
};

struct Plan {
    std::vector<Generation> doomed; ///< longest idle first, so that the likeliest rollback target goes last
    std::vector<Spared> spared;
    std::optional<QString> refusal; ///< why the order cannot be carried out at all

    [[nodiscard]] double keys() const;
    /// What will be freed, if sizes are known.
    [[nodiscard]] std::optional<double> bytes() const;
};

/// Why the order does not remove this generation; empty if it does. Asked before and all through a deletion.
std::optional<QString> whySpare(const Order& order, const Bytes& version, const Verdict& verdict);

/// A pure function.
Plan planPurge(const Picture& picture, const Order& order);

} // namespace tidemark
