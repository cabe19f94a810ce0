#pragma once

#include "core/base/progress.h"
#include "core/connection/server.h"
#include "core/purge/name_spool.h"
#include "core/verdict/policy.h"

namespace tidemark {

/// The first step of a purge: the plan, the evidence for it, and the very names that were checked.
struct Check {
    Picture picture;
    Plan plan;
    std::unique_ptr<NameSpool> spool;
    std::map<GroupId, std::map<const Shard*, NameSpool::List>> names;
};

/// Walks the keyspace and reads the idle time of every key of each generation that could be dead. Deletes nothing.
/// Idle times from before `trustedSince` do not count.
Check checkKeys(Server& server, const Rules& rules, const Order& order, double trustedSince,
                const ProgressSink& progress);

} // namespace tidemark
