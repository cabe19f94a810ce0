#include "core/connection/server.h"

#include "core/job/failure.h"
#include "core/job/wait.h"
#include "core/text/tr.h"

#include <algorithm>
#include <limits>

namespace tidemark {
namespace {

constexpr double replicaPatience = 2;

bool isConnected(const Shard& shard, const ServerInfo::Replica& address) {
    return std::ranges::any_of(shard.replicas, [&](const auto& node) {
        const Target& target = node->connection().target();
        return target.host == address.host && target.port == address.port;
    });
}

/// Replicas that some connected node of the shard names, but that have no connection.
std::vector<ServerInfo::Replica> missingReplicas(const Shard& shard) {
    std::vector<ServerInfo::Replica> missing;
    for (const Node* node : shard.nodes())
        std::ranges::copy_if(node->info().replicas, std::back_inserter(missing),
                             [&](const auto& address) { return !isConnected(shard, address); });
    return missing;
}

} // namespace

std::vector<Node*> Shard::nodes() const {
    std::vector<Node*> all{primary.get()};
    for (const auto& replica : replicas)
        all.push_back(replica.get());
    return all;
}

Server::Server(Target target, std::stop_token stop, std::shared_ptr<OwnReads> ownReads)
    : m_target(std::move(target)), m_stop(std::move(stop)), m_ownReads(std::move(ownReads)) {
    m_shards.push_back({.primary = std::make_unique<Node>(m_target, m_stop)});
    // One node of a cluster would show part of each generation's keys and use as if it were all.
    if (info().isCluster || info().isSentinel)
        throw Failure(Tr::tr("%1 is a %2, and Tidemark works on standalone servers: give the address of one.")
                          .arg(m_target.address(), info().isCluster ? Tr::tr("cluster node") : Tr::tr("Sentinel")),
                      Failure::Kind::Login);
}

void Server::dialReplicas() {
    dropReplicas();
    for (Shard& shard : m_shards) {
        // Replicas can have replicas. One that cannot be asked already settles the matter.
        for (auto missing = missingReplicas(shard); !missing.empty() && !m_dialProblem;
             missing = missingReplicas(shard))
            dialReplica(shard, missing.front());
    }
}

void Server::dialReplica(Shard& shard, const ServerInfo::Replica& address) {
    Target target = m_target;
    target.socketPath.clear();
    target.host = address.host;
    target.port = address.port;
    target.readOnly = true;
    // Behind a port-forward, the address means some other machine on this side, which must not get the password.
    if (m_target.isLocal() && !target.isLocal()) {
        m_dialProblem = Tr::tr("the replica at %1 cannot be asked through a forwarded port").arg(target.address());
        return;
    }
    try {
        auto node = std::make_unique<Node>(target, m_stop, replicaPatience);
        if (node->info().isReplica && node->info().replicationId == shard.primary->info().replicationId)
            shard.replicas.push_back(std::move(node));
        else
            m_dialProblem = Tr::tr("what answers at %1 is not in step with this primary").arg(target.address());
    } catch (const Failure& failure) {
        m_dialProblem = failure.kind() == Failure::Kind::Login
                            ? Tr::tr("the replica at %1 refuses this login").arg(target.address())
                            : Tr::tr("the replica at %1 cannot be reached").arg(target.address());
    }
}

void Server::dropReplicas() {
    m_dialProblem.reset();
    for (Shard& shard : m_shards)
        shard.replicas.clear();
}

std::optional<QString> Server::replicaProblem() const {
    if (std::ranges::all_of(m_shards, [](const Shard& shard) { return missingReplicas(shard).empty(); }))
        return std::nullopt;
    return m_dialProblem.value_or(Tr::tr("a replica has just joined"));
}

void Server::run(const Feed& feed) {
    const std::vector<Node*> all = nodes();
    for (;;) {
        if (m_stop.stop_requested())
            throw Cancelled();
        bool moved = false;
        for (Shard& shard : m_shards)
            while (feed && std::ranges::all_of(shard.nodes(), &Node::wantsWork) && feed(shard))
                moved = true;
        double due = std::numeric_limits<double>::infinity();
        for (Node* node : all) {
            moved = node->advance() || moved;
            due = std::min(due, node->nextDue());
        }
        if (moved)
            continue;
        if (std::ranges::all_of(all, &Node::isIdle))
            return;
        waitUntil([&] { return std::ranges::any_of(all, &Node::hasNews); }, due, m_stop);
    }
}

void Server::refreshInfo() {
    for (Node* node : nodes())
        node->enqueueInfo();
    run();
}

void Server::setUrgency(Urgency urgency) {
    for (Node* node : nodes())
        node->pacer().setUrgency(urgency);
}

void Server::windDown() {
    constexpr double grace = 0.3;
    m_stop = {};
    for (Node* node : nodes()) {
        node->dropQueued();
        node->connection().outliveStop(grace + 2 * node->pacer().roundTrip());
    }
}

std::vector<Node*> Server::nodes() const {
    std::vector<Node*> all;
    for (const Shard& shard : m_shards)
        std::ranges::copy(shard.nodes(), std::back_inserter(all));
    return all;
}

std::int64_t Server::keyCount() const {
    std::int64_t keys = 0;
    for (const Shard& shard : m_shards)
        keys += shard.primary->keyCount();
    return keys;
}

} // namespace tidemark
