#pragma once

#include "core/base/progress.h"
#include "core/connection/server.h"
#include "core/model/picture.h"
#include "core/purge/name_spool.h"

namespace tidemark {

/// What a watch has seen, and the server no longer shows.
struct Recalled {
    double trustedSince = never; ///< idle times from before then do not count
    std::set<GenerationId> wereCurrent;
};

/// The first step of a purge: the plan, the evidence for it, and the very names that were checked.
struct Check {
    static constexpr std::size_t freshSample = 500; ///< keys drawn to learn what has been used since

    Picture picture;
    Plan plan;
    std::unique_ptr<NameSpool> spool;
    std::map<GenerationId, std::map<const Shard*, NameSpool::List>> names;
    std::int64_t forks = 0; ///< how many there had been when it began
};

/// Walks the keyspace and reads the use and the traits of every key that the order could remove. Deletes nothing.
Check checkKeys(Server& server, const Rules& rules, const Order& order, const Recalled& recalled,
                const ProgressSink& progress);

} // namespace tidemark
