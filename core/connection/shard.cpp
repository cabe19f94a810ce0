#include "core/connection/shard.h"

#include <algorithm>

namespace tidemark {
namespace {

Result<std::unique_ptr<Node>> dialReplica(const Node& primary, Target target, const std::stop_token& stop) {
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

Target targetOf(const ClusterMap::Member& member, const Target& seed) {
    Target target = seed.at({member.address.host.isEmpty() ? seed.host : member.address.host, member.address.port});
    if (!member.hostName.isEmpty())
        target.tls.serverName = member.hostName;
    return target;
}

std::vector<Node*> Shard::nodes() const {
    std::vector<Node*> all{primary.get()};
    for (const auto& replica : replicas)
        all.push_back(replica.get());
    return all;
}

std::vector<Target> Shard::missingReplicas() const {
    std::vector<Target> known;
    if (clusterReplicas) {
        for (const ClusterMap::Member& member : *clusterReplicas)
            known.push_back(targetOf(member, primary->target()));
    } else {
        for (const Node* node : nodes()) // replicas can have replicas
            for (const Address& address : node->info().replicas)
                known.push_back(primary->target().at(address));
    }
    for (const Address& address : sentinelReplicas)
        known.push_back(primary->target().at(address));
    std::erase_if(known, [this](const Target& target) {
        return std::ranges::any_of(replicas,
                                   [&](const auto& node) { return node->target().address() == target.address(); });
    });
    return known;
}

std::optional<QString> Shard::dialReplicas(const std::stop_token& stop) {
    for (auto missing = missingReplicas(); !missing.empty(); missing = missingReplicas()) {
        auto node = dialReplica(*primary, missing.front(), stop);
        if (!node)
            return node.error();
        replicas.push_back(std::move(*node));
    }
    return std::nullopt;
}

} // namespace tidemark
