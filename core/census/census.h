#pragma once

#include "core/census/tally.h"
#include "core/connection/server_info.h"

// From raw tallies to figures with margins. Pure functions.
namespace tidemark {

/// `totalKeys` scales up a random draw; a walk needs no scaling.
Census censusOf(const Tally& tally, std::int64_t totalKeys);
/// The same with only the keys and bytes.
Census amountsOf(const Tally& tally, std::int64_t totalKeys);

/// What the server's counters say has happened to the keyspace since a walk began.
struct Drift {
    std::int64_t totalKeys = 0; ///< now
    double added = 0;           ///< at least
    double removed = 0;         ///< at least
    /// For generations that have fallen out of use: how many keys had been added by then, the most they can have grown.
    std::map<GroupId, double> addedWhileInUse;
};

Drift driftBetween(const ServerInfo& before, const ServerInfo& after, int database);

/// Brings a walk's figures up to date. Each group stays at its walked count as far as the drift allows, moves
/// towards a fresh random draw as far as it does not, and together they add up to the server's key count.
Census carryForward(const Tally& walk, const Tally& draw, const Drift& drift);

/// Memory per key that MEMORY USAGE leaves out: hash buckets and the expiry entry.
double overheadPerKey(const ServerInfo& info, int database, const Census& census);

/// Used memory that these keys of all databases, and the server's tables of them, do not account for.
double unexplainedBytes(const ServerInfo& info, double keyBytes);

/// Whether a walk left some generation's bytes less sure than 2%.
bool isTooVague(const Census& census);

/// Whether so much used memory is unexplained that the sample must have missed some giant keys.
bool missesGiants(const ServerInfo& info, int database, const Census& census);

} // namespace tidemark
