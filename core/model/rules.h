#pragma once

#include "core/layout/scheme.h"

#include <cstdint>
#include <set>

namespace tidemark {

/// Everything that a person has said about one connection.
struct Rules {
    Scheme scheme;
    bool accepted = false; ///< the person gave these layouts or has seen what they catch; purging needs it

    std::set<Bytes> current;
    std::set<Bytes> pinned;
    std::size_t keepPrevious = 0;
    double quietSeconds = 120;
    bool ignoreReplicas = false;
    bool withoutTtl = false; ///< keys with no TTL are cache too

    std::optional<std::int64_t> limit; ///< measured against in place of maxmemory
    double redLine = 0.75;

    /// The one way to merge rules: takes over what `other` keeps, but no layout and no leave to delete. With `since`,
    /// an earlier state of `other`, only what has been set since then.
    void addProtections(const Rules& other, const Rules& since);
    bool operator==(const Rules&) const = default;
};

/// A change to the rules, which can be applied both to those in force and to those on disk.
using RulesEdit = std::function<void(Rules&)>;

} // namespace tidemark
