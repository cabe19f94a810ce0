#pragma once

#include "core/layout/scheme.h"

#include <cstdint>
#include <set>

namespace tidemark {

/// Everything that a person has said about one connection.
struct Rules {
    Scheme scheme;
    bool accepted = false; ///< the person gave these layouts or has seen what they catch; purging needs it

    std::set<Bytes> declined; ///< proposed layouts that the person has turned down
    std::set<Bytes> current;
    std::set<Bytes> pinned;
    std::size_t keepPrevious = 0;
    double quietSeconds = 120;
    bool ignoreReplicas = false;

    /// The owner's answer on each layout's keys that have no TTL. Until there is one, they stay.
    std::set<Bytes> cacheWithoutTtl; ///< layouts under which the application can rebuild them
    std::set<Bytes> dataWithoutTtl;  ///< layouts under which it cannot; this answer prevails

    std::optional<std::int64_t> limit; ///< measured against in place of maxmemory
    double redLine = 0.75;

    /// The one way to merge rules: takes over what `other` keeps, but no layout and no leave to delete. With `since`,
    /// an earlier state of `other`, only what has been set since then.
    void addProtections(const Rules& other, const Rules& since);
    /// Gives up the protections that other rules lost in going from `before` to `after`.
    void liftProtections(const Rules& before, const Rules& after);
    /// For another database of the same server: what is `saved` for that one, with this connection's protections.
    [[nodiscard]] Rules carriedOver(const Rules& saved) const;
    bool operator==(const Rules&) const = default;
};

/// A change to the rules, which can be applied both to those in force and to those on disk.
using RulesEdit = std::function<void(Rules&)>;
/// The rules in force in a database. Called on a job's thread.
using RulesByDatabase = std::function<Rules(int database)>;

} // namespace tidemark
