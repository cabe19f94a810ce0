#pragma once

#include "core/connection/cluster_map.h"
#include "core/connection/node.h"

namespace tidemark {

/// The addresses of one node, in the order to try them. Never empty.
using Routes = std::vector<Target>;

/// A primary and the replicas that serve its keys.
struct Shard {
    std::unique_ptr<Node> primary;
    std::vector<std::unique_ptr<Node>> replicas;
    std::vector<std::pair<int, int>> slotRanges; ///< in a cluster
    /// In a cluster its own map names them, at the addresses that clients use. Otherwise INFO does.
    std::optional<std::vector<ClusterMap::Member>> clusterReplicas;

    std::vector<Address> sentinelReplicas;
    /// Only where neither a cluster nor Sentinels keep a list. As of the last review().
    std::optional<std::vector<KnownReplica>> knownReplicas;

    [[nodiscard]] std::vector<Node*> nodes() const;
    /// Replicas that are known to exist, and have no connection.
    [[nodiscard]] std::vector<Routes> missingReplicas() const;
    /// Connects to them. Returns why one cannot be asked, if that is so.
    std::optional<QString> dialReplicas(const std::stop_token& stop);
    /// Why reads may be served where no connection could see them, if that is so.
    [[nodiscard]] std::optional<QString> blindSpot() const;
    /// `knownReplicas`, brought up to the latest INFO.
    [[nodiscard]] std::vector<KnownReplica> recallReplicas() const;
    /// Acts on the latest INFO: remembers the replicas, and has them date their links if that now matters.
    void review();
};

/// How long a node other than the one that the person named may take.
constexpr double peerPatience = 2;

/// Behind a port-forward, an announced address means some other machine on this side, which must not get the password.
bool mayDial(const Target& reached, const Target& announced);

/// By its IP and by its host name, if it announces one. The kind that reached the seed comes first.
Routes routesTo(const ClusterMap::Member& member, const Target& seed);

using Dialled = Result<std::unique_ptr<Node>>;

/// By the first route that works, or else why the first does not.
Dialled dialAny(const Routes& routes, const std::function<Dialled(const Target&)>& dial);

} // namespace tidemark
