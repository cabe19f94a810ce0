#include "core/census/circumstances.h"

#include "core/base/failure.h"
#include "core/base/tr.h"
#include "core/model/doubts.h"

namespace tidemark {

void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence) {
    for (const Node* node : server.nodes()) {
        evidence.forkSeconds = std::max(evidence.forkSeconds, node->info().forkSeconds);
        if (const auto doubt = doubtAbout(node->info()); doubt && !evidence.catchesIds())
            evidence.doubt = doubt;
    }
    evidence.trustedSince = std::max(evidence.trustedSince, server.topology().promotedAt.value_or(never));
    // A replica that has just started may be the old primary, and has forgotten the reads that it served.
    for (const Shard& shard : server.topology().shards)
        for (const auto& replica : shard.replicas)
            if (const ServerInfo& info = replica->info(); shard.primary->info().wasPromoted && info.uptime)
                evidence.trustedSince = std::max(evidence.trustedSince, info.at - static_cast<double>(*info.uptime));
    if (const auto gap = server.gap(); gap && !evidence.catchesIds())
        evidence.doubt = gapDoubt(*gap);
    if (evidence.doubt)
        return;
    if (server.info().isReplica)
        evidence.doubt = Doubt{.cause = Tr::tr("this is a replica, which does not see the primary's reads"),
                               .remedy = Tr::tr("Connect to the primary.")};
    else if (const auto problem = server.replicaProblem(); problem && !rules.ignoreReplicas)
        evidence.doubt = replicaDoubt(*problem);
}

void readPointer(Server& server, const Rules& rules, Evidence& evidence) {
    const Bytes& key = rules.scheme.currentKey;
    if (key.empty())
        return;
    server.shardOf(key).primary->enqueue(
        {"GETRANGE", key, "0", "255"}, 1, [&server, &evidence](const Replies& replies) {
            const Reply& reply = replies.front();
            if (reply.text().starts_with("WRONGTYPE") && reply.isError())
                throw Failure(
                    Tr::tr("The pointer key does not hold a string: name a key whose value is the current version."));
            if (server.noteRedirect(reply))
                return;
            if (reply.isError())
                reply.fail("GETRANGE");
            ++(reply.text().empty() ? server.ownReads().misses : server.ownReads().hits);
            BytesView version = trimmed(reply.text());
            if (version.size() > 1 && version.starts_with('"') &&
                version.ends_with('"')) // as a JSON serialiser stores it
                version = version.substr(1, version.size() - 2);
            evidence.pointer = Bytes(version);
        });
}

} // namespace tidemark
