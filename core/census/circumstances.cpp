#include "core/census/circumstances.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

namespace tidemark {

bool isLeftOverFromLfu(std::int64_t idle, const ServerInfo& node, double now) {
    constexpr std::int64_t lruClockMask = (1 << 24) - 1;
    constexpr std::int64_t lfuMinuteMask = (1 << 16) - 1;
    constexpr std::int64_t slack = 5;
    if (!node.uptime || !node.unixTime)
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

void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence) {
    using enum Doubt::Kind;
    for (const Node* node : server.nodes()) {
        const ServerInfo& info = node->info();
        evidence.forkSeconds = std::max(evidence.forkSeconds, info.forkSeconds);
        if (info.denied)
            evidence.doubts.insert({Unrecorded, Tr::tr("the server does not allow INFO")});
        if (!info.policyRecordsReads())
            evidence.doubts.insert(
                {Unrecorded, Tr::tr("the %1 policy does not record when keys are read").arg(printable(info.policy))});
        if (info.isForking)
            evidence.doubts.insert({Fork, Tr::tr("a background save is hiding reads")});
    }
    evidence.trustedSince = std::max(evidence.trustedSince, server.topology().promotedAt.value_or(never));
    // A replica that has just started may be the old primary, and has forgotten the reads that it served.
    for (const Shard& shard : server.topology().shards)
        for (const auto& replica : shard.replicas)
            if (const ServerInfo& info = replica->info(); shard.primary->info().wasPromoted && info.uptime)
                evidence.trustedSince = std::max(evidence.trustedSince, info.at - static_cast<double>(*info.uptime));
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
