#include "core/census/circumstances.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

namespace tidemark {

namespace {

/// LFU keeps a minute and a counter where LRU keeps the time of use, and a policy switch leaves them there. Such an
/// idle time is older than the server, and read as LFU's it names a minute in which the server was running.
bool isLeftOverFromLfu(std::int64_t idle, const ServerInfo& node, double now) {
    constexpr std::int64_t lruClockMask = (1 << 24) - 1;
    constexpr std::int64_t lfuMinuteMask = (1 << 16) - 1;
    constexpr std::int64_t slack = 5;
    // An idle time that was loaded or restored can be as old, and look the same by chance.
    const bool explained =
        !node.reconfigured && (node.restoredKeys || (node.loadedKeys != 0 && node.policy.ends_with("-lru")));
    if (!node.uptime || !node.unixTime || explained)
        return false;
    const auto sinceInfo = static_cast<std::int64_t>(now - node.at);
    const std::int64_t uptime = *node.uptime + sinceInfo;
    if (idle <= uptime + slack)
        return false;
    const std::int64_t unixTime = static_cast<std::int64_t>(*node.unixTime) + sinceInfo;
    const std::int64_t stampedMinute = ((unixTime - idle + slack) & lruClockMask) >> 8;
    const std::int64_t minutesAgo = (unixTime / 60 + 1 - stampedMinute) & lfuMinuteMask;
    return minutesAgo <= uptime / 60 + 3;
}

/// The moment before which this node may have served reads that its keys no longer show.
double lostReadsUntil(const ServerInfo& node, const ServerInfo& primary) {
    // Under LRU a file brings back the idle times that it was written with. And a replica that has just started may
    // be the old primary.
    const bool loadedOld = node.loadedKeys != 0 && (node.policy.ends_with("-lru") || primary.policy.ends_with("-lru"));
    const bool forgot = node.uptime && (loadedOld || (node.isReplica && primary.wasPromoted));
    return std::max(node.linkedAt.value_or(never), forgot ? node.at - static_cast<double>(*node.uptime) : never);
}

} // namespace

void noteIdleTime(std::int64_t idle, const ServerInfo& node, double now, Evidence& evidence) {
    if (isLeftOverFromLfu(idle, node, now) && !evidence.doubts.has(Doubt::Kind::Untrue))
        evidence.doubts.insert(
            {Doubt::Kind::Untrue, Tr::tr("some idle times cannot be true, as after a switch from an LFU policy")});
}

std::optional<double> forkHidReadsUntil(const ServerInfo& node) {
    if (node.isForking)
        return node.runningForkSeconds >= 1 ? std::optional(node.at) : std::nullopt;
    // The date is a whole second, taken as late as it can be.
    return node.lastForkSeconds >= 2 && node.sinceLastFork > 0
               ? std::optional(node.at - node.sinceLastFork - idleResolution)
               : std::nullopt;
}

double forkSecondsOf(const Server& server) {
    double longest = 0;
    for (const Node* node : server.nodes())
        longest = std::max(longest, node->info().forkSeconds);
    return longest;
}

void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence) {
    using enum Doubt::Kind;
    std::erase_if(evidence.doubts, [](const Doubt& doubt) { return doubt.kind == Fork; });
    for (const Node* node : server.nodes()) {
        const ServerInfo& info = node->info();
        if (info.denied)
            evidence.doubts.insert({Unrecorded, Tr::tr("the server does not allow INFO")});
        if (!info.policyRecordsReads())
            evidence.doubts.insert(
                {Unrecorded, Tr::tr("the %1 policy does not record when keys are read").arg(printable(info.policy))});
        if (info.isForking)
            evidence.doubts.insert({Fork, Tr::tr("a background save is hiding reads")});
        if (const auto hidden = forkHidReadsUntil(info))
            evidence.forkEndedAt = std::max(evidence.forkEndedAt, *hidden);
    }
    evidence.trustedSince = std::max(evidence.trustedSince, server.topology().promotedAt.value_or(never));
    for (const Shard& shard : server.topology().shards)
        for (const Node* node : shard.nodes())
            evidence.trustedSince =
                std::max(evidence.trustedSince, lostReadsUntil(node->info(), shard.primary->info()));
    if (const ServerInfo& info = server.nodes().front()->info(); info.uptime && info.loadedKeys != 0) {
        constexpr double longestLoad = 60;
        constexpr double loadPerKey = 5e-6;
        evidence.startedAt = info.at - static_cast<double>(*info.uptime);
        evidence.saysItLoaded = info.loadedKeys.has_value();
        evidence.loadedAt =
            evidence.startedAt +
            std::min(longestLoad, 2 * idleResolution + static_cast<double>(server.keyCount()) * loadPerKey);
    }
    if (const auto gap = server.gap())
        evidence.doubts.insert({Gap, *gap});
    if (server.info().isReplica)
        evidence.doubts.insert({Untrue, Tr::tr("this is a replica, which does not see the primary's reads")});
    else if (const auto problem = server.replicaProblem(); problem && !rules.ignoreReplicas)
        evidence.doubts.insert({Replica, *problem});
}

void readPointers(Server& server, const Rules& rules, Evidence& evidence) {
    for (const Bytes& key : rules.scheme.pointerKeys)
        server.shardOf(key).primary->enqueue(
            {"GETRANGE", key, "0", "255"}, 1, [&server, &evidence, key](const Replies& replies) {
                const Reply& reply = replies.front();
                if (reply.text().starts_with("WRONGTYPE") && reply.isError())
                    throw Failure(Tr::tr(
                        "The pointer key does not hold a string: name a key whose value is the current version."));
                if (server.noteRedirect(reply))
                    return;
                if (reply.isError())
                    reply.fail("GETRANGE");
                ++(reply.text().empty() ? server.ownReads().misses : server.ownReads().hits);
                BytesView version = trimmed(reply.text());
                if (version.size() > 1 && version.starts_with('"') &&
                    version.ends_with('"')) // as a JSON serialiser stores it
                    version = version.substr(1, version.size() - 2);
                evidence.pointers[key] = version;
            });
}

} // namespace tidemark
