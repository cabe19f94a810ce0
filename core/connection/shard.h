#pragma once

#include "core/connection/cluster_map.h"
#include "core/connection/node.h"

namespace tidemark {

/// A primary and the replicas that serve its keys.
struct Shard {
    std::unique_ptr<Node> primary;
    std::vector<std::unique_ptr<Node>> replicas;
    std::vector<std::pair<int, int>> slotRanges; ///< in a cluster
    /// In a cluster its own map names them, at the addresses that clients use. Otherwise INFO does.
    std::optional<std::vector<ClusterMap::Member>> clusterReplicas;

    std::vector<Address> sentinelReplicas;

    [[nodiscard]] std::vector<Node*> nodes() const;
    /// Replicas that are known to exist, and have no connection.
    [[nodiscard]] std::vector<Target> missingReplicas() const;
    /// Connects to them. Returns why one cannot be asked, if that is so.
    std::optional<QString> dialReplicas(const std::stop_token& stop);
};

/// How long a node other than the one that the person named may take.
constexpr double peerPatience = 2;

/// Behind a port-forward, an announced address means some other machine on this side, which must not get the password.
bool mayDial(const Target& reached, const Target& announced);

Target targetOf(const ClusterMap::Member& member, const Target& seed);

} // namespace tidemark
