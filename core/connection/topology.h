#pragma once

#include "core/connection/shard.h"

namespace tidemark {

/// Which primaries make up a target, found directly, through Sentinels or from any node of a cluster.
class Topology {
public:
    /// Connects to them all. Throws like any job, except that a cluster with some nodes down only has a gap.
    Topology(Target target, const std::stop_token& stop);

    /// Asks again, and blocks; only while the nodes are idle. True if there has been a failover or a resharding, or
    /// a missing node is back, so that these connections are no longer the server.
    bool hasChanged(const std::stop_token& stop);
    static QString reshardingGap();

    std::vector<Shard> shards; ///< never empty
    /// Why these shards are not all of the keys, if that is so: a clause.
    std::optional<QString> gap;
    std::vector<Target> missing; ///< primaries that could not be reached
    /// When the primary took over from another, if that is known. It has no trace of the reads before then.
    std::optional<double> promotedAt;

private:
    void findCluster(std::unique_ptr<Node> seed, const std::stop_token& stop);
    Dialled dialPrimary(const ClusterMap::Member& member, const Target& seed, const Target& target,
                        const std::stop_token& stop);
    void datePromotions();

    Target m_target;
    std::optional<Address> m_sentinelsChoice;
    std::optional<Bytes> m_ownership;
    std::vector<Target> m_routesToMissing;
    bool m_resharding = false;
};

} // namespace tidemark
