#include "core/connection/server.h"

#include "core/base/failure.h"
#include "core/base/wait.h"

#include <algorithm>
#include <limits>

namespace tidemark {

Server::Server(Target target, std::stop_token stop, std::shared_ptr<OwnReads> ownReads)
    : m_target(std::move(target)), m_stop(std::move(stop)), m_ownReads(std::move(ownReads)),
      m_topology(m_target, m_stop), m_startedAsReplica(info().isReplica) {}

bool Server::select(int database) {
    const auto moveAll = [this](int number) {
        return std::ranges::all_of(nodes(), [number](Node* node) { return node->connection().select(number); });
    };
    if (moveAll(database))
        m_target.database = database;
    else if (!moveAll(m_target.database))
        throw Failure(
            Tr::tr("The server does not allow a return to database %1: grant +select.").arg(m_target.database));
    return m_target.database == database;
}

std::vector<int> Server::otherDatabases() const {
    constexpr std::size_t most = 64;
    const ServerInfo all = info();
    std::vector<int> numbers;
    for (const auto& [number, counts] : all.databases)
        if (number != m_target.database && counts.keys > 0)
            numbers.push_back(number);
    std::ranges::stable_sort(numbers, std::greater(), [&](int number) { return all.database(number).keys; });
    numbers.resize(std::min(numbers.size(), most));
    return numbers;
}

void Server::dialReplicas() {
    dropReplicas();
    for (Shard& shard : shards())
        if (!m_dialProblem) // one that cannot be asked already settles the matter
            m_dialProblem = shard.dialReplicas(m_stop);
}

void Server::dropReplicas() {
    m_dialProblem.reset();
    for (Shard& shard : shards()) {
        shard.review();
        shard.replicas.clear();
    }
}

std::optional<QString> Server::replicaProblem() const {
    for (const Shard& shard : m_topology.shards) {
        if (!shard.missingReplicas().empty())
            return m_dialProblem.value_or(Tr::tr("a replica has just joined or left"));
        if (auto problem = shard.blindSpot())
            return problem;
    }
    return std::nullopt;
}

std::vector<KnownReplica> Server::knownReplicas() const {
    return m_topology.shards.front().recallReplicas();
}

std::optional<QString> Server::gap() const {
    if (m_topology.gap)
        return m_topology.gap;
    for (const Shard& shard : m_topology.shards)
        if (shard.primary->info().isReplica != m_startedAsReplica ||
            std::ranges::any_of(shard.replicas, [](const auto& node) { return !node->info().isReplica; }))
            return Tr::tr("there has been a failover");
    return std::ranges::any_of(m_topology.shards,
                               [](const Shard& shard) { return shard.primary->info().isMigratingSlots; })
               ? Topology::reshardingGap()
               : m_upset;
}

bool Server::noteRedirect(const Reply& reply) {
    if (!reply.isRedirect())
        return false;
    m_upset = reply.text().starts_with("CLUSTERDOWN") ? Tr::tr("the cluster is down")
                                                      : Tr::tr("keys have moved to another node");
    return true;
}

bool Server::reviewTopology() {
    const bool changed = m_topology.hasChanged(m_stop);
    if (changed)
        m_upset = m_target.sentinels.empty() ? Tr::tr("slots have changed hands") : Tr::tr("there has been a failover");
    return changed || gap() != m_topology.gap;
}

Shard& Server::shardOf(BytesView key) {
    const int slot = slotOf(key);
    const auto owner = std::ranges::find_if(shards(), [slot](const Shard& shard) {
        return std::ranges::any_of(shard.slotRanges,
                                   [slot](const auto& range) { return range.first <= slot && slot <= range.second; });
    });
    return owner == shards().end() ? shards().front() : *owner;
}

std::vector<ServerInfo> Server::primaries() const {
    std::vector<ServerInfo> all;
    all.reserve(m_topology.shards.size());
    for (const Shard& shard : m_topology.shards)
        all.push_back(shard.primary->info());
    return all;
}

void Server::run(const Feed& feed) {
    const std::vector<Node*> all = nodes();
    for (;;) {
        if (m_stop.stop_requested())
            throw Cancelled();
        bool moved = false;
        for (Shard& shard : shards())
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
            break;
        waitUntil([&] { return std::ranges::any_of(all, &Node::hasNews); }, due, m_stop);
    }
    std::ranges::for_each(shards(), &Shard::review);
}

void Server::refreshInfo() {
    for (Node* node : nodes())
        node->enqueueInfo();
    run();
}

void Server::setUrgency(Urgency urgency) {
    for (const Shard& shard : shards())
        for (Node* node : shard.nodes())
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
    for (const Shard& shard : m_topology.shards)
        all.append_range(shard.nodes());
    return all;
}

std::vector<std::pair<Address, Bytes>> Server::otherNodes() const {
    std::vector<std::pair<Address, Bytes>> others;
    for (const Shard& shard : m_topology.shards)
        if (const Node& node = *shard.primary; node.info().isCluster && node.info().address != m_target.address())
            others.push_back({{node.target().host, node.target().port}, node.info().runId});
    return others;
}

std::int64_t Server::keyCount() const {
    std::int64_t keys = 0;
    for (const Shard& shard : m_topology.shards)
        keys += shard.primary->keyCount();
    return keys;
}

} // namespace tidemark
