#include "core/connection/shard.h"

#include "core/connection/known_replicas.h"

#include <QHostAddress>

#include <algorithm>

namespace tidemark {
namespace {

/// A full sync makes a replica forget its own reads. That is safe where every key then looks new, but under an LRU
/// policy the snapshot brings the sender's idle times.
bool syncHidesReads(const Shard& shard, const Node& replica) {
    return replica.info().hasLruPolicy() || std::ranges::any_of(shard.nodes(), [&](const Node* node) {
               return node->info().hasLruPolicy() && (node == shard.primary.get() || node->info().hasReplicas());
           });
}

Dialled dialReplica(const Shard& shard, Target target, const std::stop_token& stop) {
    const Node& primary = *shard.primary;
    const QString address = target.address();
    target.readOnly = true;
    if (!mayDial(primary.target(), target))
        return error(Tr::tr("the replica at %1 cannot be asked through a forwarded port").arg(address));
    try {
        auto node = std::make_unique<Node>(target, stop, peerPatience);
        if (!node->info().isReplica || node->info().replicationId != primary.info().replicationId)
            return error(Tr::tr("what answers at %1 is not in step with this primary").arg(address));
        if (node->info().isCluster && node->connection().ask({"READONLY"}).isError())
            return error(Tr::tr("the replica at %1 does not allow READONLY").arg(address));
        if (syncHidesReads(shard, *node)) {
            node->infoReader().setDatesLinks(true);
            node->readInfo();
        }
        return node;
    } catch (const Failure& failure) {
        return error(failure.kind() == Failure::Kind::Login
                         ? Tr::tr("the replica at %1 refuses this login").arg(address)
                         : Tr::tr("the replica at %1 cannot be reached").arg(address));
    }
}

} // namespace

bool mayDial(const Target& reached, const Target& announced) {
    return !reached.isLocal() || announced.isLocal();
}

Routes routesTo(const ClusterMap::Member& member, const Target& seed) {
    Target byIp = seed.at({member.address.host.isEmpty() ? seed.host : member.address.host, member.address.port});
    if (member.hostName.isEmpty())
        return {byIp};
    byIp.tls.serverName = member.hostName;
    const Target byName = seed.at({member.hostName, member.address.port});
    return QHostAddress(seed.host).isNull() ? Routes{byName, byIp} : Routes{byIp, byName};
}

Dialled dialAny(const Routes& routes, const std::function<Dialled(const Target&)>& dial) {
    std::optional<QString> problem;
    for (const Target& route : routes) {
        Dialled node = dial(route);
        if (node)
            return node;
        problem = problem.value_or(node.error());
    }
    return error(*problem);
}

std::vector<Node*> Shard::nodes() const {
    std::vector<Node*> all{primary.get()};
    for (const auto& replica : replicas)
        all.push_back(replica.get());
    return all;
}

std::vector<Routes> Shard::missingReplicas() const {
    std::vector<Routes> known;
    const auto add = [&](const Address& address) { known.push_back({primary->target().at(address)}); };
    if (clusterReplicas) {
        for (const ClusterMap::Member& member : *clusterReplicas)
            known.push_back(routesTo(member, primary->target()));
    } else {
        for (const Node* node : nodes()) // replicas can have replicas
            std::ranges::for_each(node->info().replicas, add);
    }
    std::ranges::for_each(sentinelReplicas, add);
    for (const KnownReplica& replica : recallReplicas())
        if (replica.address.port != 0)
            add(replica.address);
    std::erase_if(known, [this](const Routes& routes) {
        return std::ranges::any_of(replicas, [&](const auto& node) {
            return std::ranges::count(routes, node->target().address(), &Target::address) > 0;
        });
    });
    return known;
}

std::vector<KnownReplica> Shard::recallReplicas() const {
    if (!knownReplicas)
        return {};
    std::vector<Address> present;
    const auto add = [&](const Address& address) {
        if (address.port == 0 || std::ranges::count(present, address) == 0)
            present.push_back(address);
    };
    for (const auto& replica : replicas)
        add({replica->target().host, replica->target().port});
    for (const Node* node : nodes()) {
        std::ranges::for_each(node->info().replicas, add);
        std::ranges::for_each(node->info().portlessReplicas, add);
    }
    return withSighting(*knownReplicas, present, primary->info().at);
}

void Shard::review() {
    if (knownReplicas)
        knownReplicas = recallReplicas();
    for (const auto& replica : replicas)
        replica->infoReader().setDatesLinks(syncHidesReads(*this, *replica));
}

std::optional<QString> Shard::blindSpot() const {
    for (Node* node : nodes()) {
        const ServerInfo& info = node->info();
        if (!info.portlessReplicas.empty())
            return Tr::tr("a replica of %1 announces no port, so it cannot be asked").arg(info.address);
        if (node->infoReader().cannotDateLinks())
            return (info.isReplica ? Tr::tr("the replica at %1 does not allow CLIENT LIST (+client|list), which dates "
                                            "its last sync")
                                   : Tr::tr("%1 does not allow CLIENT LIST (+client|list), which dates its promotion"))
                .arg(info.address);
    }
    if (!knownReplicas)
        return std::nullopt;
    const std::vector<KnownReplica> known = recallReplicas();
    if ((known.empty() && primary->info().keepsBacklog) ||
        std::ranges::any_of(known, [](const KnownReplica& replica) { return replica.address.port == 0; }))
        return Tr::tr("a replica of %1 has lately lost its link, and may still serve reads")
            .arg(primary->info().address);
    return std::nullopt;
}

std::optional<QString> Shard::dialReplicas(const std::stop_token& stop) {
    if (primary->infoReader().cannotDateLinks()) {
        primary->infoReader().forgetDenials();
        primary->readInfo();
    }
    for (auto missing = missingReplicas(); !missing.empty(); missing = missingReplicas()) {
        auto node = dialAny(missing.front(), [&](const Target& route) { return dialReplica(*this, route, stop); });
        if (!node)
            return node.error();
        replicas.push_back(std::move(*node));
    }
    return std::nullopt;
}

} // namespace tidemark
