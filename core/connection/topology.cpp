#include "core/connection/topology.h"

#include "core/base/wait.h"
#include "core/connection/sentinel.h"
#include "core/connection/slot_migration.h"

#include <algorithm>

namespace tidemark {
namespace {

std::optional<ClusterMap> mapFrom(Node& node) {
    const Reply reply = node.connection().ask({"CLUSTER", "NODES"});
    if (reply.isError() && !reply.isDenial())
        reply.fail("CLUSTER NODES");
    if (reply.isError())
        return std::nullopt;
    ClusterMap map = parseClusterNodes(reply.text());
    map.isResharding = map.isResharding || isMigratingSlots(node);
    return map;
}

Shard shardOf(std::unique_ptr<Node> node, const ClusterMap::Member& member, const ClusterMap& map) {
    std::vector<ClusterMap::Member> replicas;
    // Clients do not read from a replica that the cluster has agreed is down.
    std::ranges::copy_if(map.members, std::back_inserter(replicas),
                         [&](const auto& other) { return other.primaryId == member.id && !other.hasFailed; });
    return {.primary = std::move(node), .slotRanges = member.slotRanges, .clusterReplicas = std::move(replicas)};
}

/// A primary that is down and has no slots has been replaced. It served reads until a little after it was last heard.
std::optional<double> lastFailoverIn(const ClusterMap& map, const ServerInfo& seed) {
    constexpr double betweenPings = 8;
    std::optional<double> latest;
    for (const ClusterMap::Member& member : map.members)
        if (member.hasFailed && member.primaryId.empty() && member.slotRanges.empty() && seed.unixTime)
            latest = std::max(
                latest, std::optional(seed.at - std::max(0.0, *seed.unixTime - member.unixTimeHeard - betweenPings)));
    return latest;
}

std::unique_ptr<Node> dialSeed(const Target& target, const std::stop_token& stop) {
    try {
        return std::make_unique<Node>(target, stop);
    } catch (const Failure& failure) {
        // A password command that has failed would fail for the other nodes too.
        const auto* link = dynamic_cast<const LinkFailure*>(&failure);
        if (failure.kind() != Failure::Kind::Fault || (link != nullptr && link->step() == LinkFailure::Step::Login))
            throw;
        for (const auto& [address, runId] : target.otherNodes) {
            try {
                if (auto node = std::make_unique<Node>(target.at(address), stop, peerPatience);
                    node->info().runId == runId)
                    return node;
            } catch (const Failure&) {
                continue;
            }
        }
        throw;
    }
}

} // namespace

Topology::Topology(Target target, const std::stop_token& stop) : m_target(std::move(target)) {
    const auto answer = m_target.sentinels.empty() ? std::nullopt : std::optional(askSentinels(m_target, stop));
    auto node = answer ? std::make_unique<Node>(m_target.at(answer->primary), stop) : dialSeed(m_target, stop);
    const ServerInfo& info = node->info();
    if (info.isSentinel)
        throw Failure(Tr::tr("%1 is a Sentinel: write the address like redis+sentinel://%1/service.").arg(info.address),
                      Failure::Kind::Login);
    if (answer) {
        if (info.isReplica)
            throw Failure(Tr::tr("The Sentinels name %1, which is a replica: try again when the failover is over.")
                              .arg(info.address));
        m_sentinelsChoice = answer->primary;
        if (info.wasPromoted && answer->secondsAsPrimary)
            promotedAt = clockNow() - *answer->secondsAsPrimary;
    }
    if (info.isCluster)
        findCluster(std::move(node), stop);
    else if (answer)
        shards.push_back({.primary = std::move(node), .sentinelReplicas = answer->replicas});
    else
        shards.push_back({.primary = std::move(node), .knownReplicas = m_target.knownReplicas});
    datePromotions();
    std::ranges::for_each(shards, &Shard::review);
}

QString Topology::reshardingGap() {
    return Tr::tr("slots are being moved between nodes");
}

void Topology::datePromotions() {
    const auto wasPromoted = [](const Shard& shard) { return shard.primary->info().wasPromoted; };
    if (promotedAt && std::ranges::count_if(shards, wasPromoted) == 1) // with more, it may not be the latest
        return;
    // A promotion makes the replicas connect again, so it was no later than the oldest link.
    for (const Shard& shard : shards) {
        if (!wasPromoted(shard))
            continue;
        shard.primary->infoReader().setDatesLinks(true);
        shard.primary->readInfo();
    }
}

void Topology::findCluster(std::unique_ptr<Node> seed, const std::stop_token& stop) {
    const auto map = mapFrom(*seed);
    if (!map) {
        gap = Tr::tr("the server does not allow CLUSTER NODES, so only one node is seen");
        shards.push_back({.primary = std::move(seed)});
        return;
    }
    const Target reached = seed->target();
    m_ownership = map->ownership();
    m_resharding = map->isResharding;
    promotedAt = lastFailoverIn(*map, seed->info());
    int owned = 0;
    for (const ClusterMap::Member& member : map->members) {
        if (member.slotRanges.empty())
            continue;
        owned += member.ownedSlots();
        // The seed stays at the address that the person gave, which may be a forwarded port.
        const Routes routes = routesTo(member, reached);
        auto node = member.isMyself && seed ? std::exchange(seed, nullptr) : dialAny(routes, [&](const Target& route) {
            return dialPrimary(member, reached, route, stop);
        });
        if (node) {
            shards.push_back(shardOf(std::move(*node), member, *map));
        } else {
            gap = node.error();
            missing.push_back(routes.front());
            m_routesToMissing.insert(m_routesToMissing.end(), routes.begin(), routes.end());
        }
    }
    if (shards.empty())
        throw Failure(Tr::tr("No primary of this cluster can be used, because %1.")
                          .arg(gap.value_or(Tr::tr("none has any slots"))));
    if (!gap && m_resharding)
        gap = reshardingGap();
    if (!gap && owned < slotCount)
        gap = Tr::tr("some slots have no primary");
}

Dialled Topology::dialPrimary(const ClusterMap::Member& member, const Target& seed, const Target& target,
                              const std::stop_token& stop) {
    if (!mayDial(seed, target))
        return error(Tr::tr("the node at %1 cannot be asked through a forwarded port; SSH can reach every node")
                         .arg(target.address()));
    try {
        auto node = std::make_unique<Node>(target, stop, member.hasFailed ? peerPatience : Connection::usualPatience);
        const auto view = node->info().isCluster ? mapFrom(*node) : std::nullopt;
        const ClusterMap::Member* itself = view ? view->myself() : nullptr;
        if (itself == nullptr || itself->id != member.id)
            return error(Tr::tr("what answers at %1 is not the cluster's node").arg(target.address()));
        if (node->info().isReplica)
            return error(Tr::tr("the node at %1 is failing over").arg(target.address()));
        m_resharding = m_resharding || view->isResharding || itself->slotRanges != member.slotRanges;
        return node;
    } catch (const Failure& failure) {
        return error(
            failure.kind() == Failure::Kind::Login
                ? Tr::tr("the node at %1 cannot be used (%2)").arg(target.address(), failure.message().chopped(1))
                : Tr::tr("the node at %1 is down").arg(target.address()));
    }
}

bool Topology::hasChanged(const std::stop_token& stop) {
    if (m_sentinelsChoice) {
        try {
            const SentinelAnswer answer = askSentinels(m_target, stop);
            shards.front().sentinelReplicas = answer.replicas;
            return answer.primary != m_sentinelsChoice;
        } catch (const Failure&) {
            return false; // with no Sentinel there is no failover either
        }
    }
    if (!m_ownership)
        return false;
    bool resharding = false;
    for (const Shard& shard : shards) {
        const auto view = mapFrom(*shard.primary);
        const ClusterMap::Member* itself = view ? view->myself() : nullptr;
        if (itself == nullptr || itself->slotRanges != shard.slotRanges ||
            (!missing.empty() && view->ownership() != m_ownership))
            return true;
        resharding = resharding || view->isResharding;
    }
    return resharding != m_resharding || std::ranges::any_of(m_routesToMissing, [&](const Target& target) {
               try {
                   return mayDial(m_target, target) && Node(target, stop, peerPatience / 4).info().isCluster;
               } catch (const Failure&) {
                   return false;
               }
           });
}

} // namespace tidemark
