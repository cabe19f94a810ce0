#pragma once

#include "core/connection/topology.h"

#include <atomic>

namespace tidemark {

/// Corrections to the server's hit and miss counts for reads of ours that its command statistics do not explain.
/// Shared by all the jobs of one window.
struct OwnReads {
    std::atomic<std::int64_t> hits = 0;
    std::atomic<std::int64_t> misses = 0;

    /// A probe that is taken for a hit was a miss.
    void noteVanishedKey() {
        --hits;
        ++misses;
    }
};

/// One job's connections to a target, owned by the job's thread. A standalone server is a cluster of one.
class Server {
public:
    /// Adds a little work to a shard that has room for it. False when it has none to add just now.
    using Feed = std::function<bool(Shard&)>;

    Server(Target target, std::stop_token stop, std::shared_ptr<OwnReads> ownReads = std::make_shared<OwnReads>());

    /// Moves all connections to that database, or if some node does not allow it, none. Only while they are idle.
    bool select(int database);
    /// The others that have keys, most first, and no more than are worth looking at.
    [[nodiscard]] std::vector<int> otherDatabases() const;

    void dialReplicas();
    void dropReplicas();
    /// Why some replica cannot be asked, if that is so.
    [[nodiscard]] std::optional<QString> replicaProblem() const;

    /// Runs all nodes' pipelines at once, until they are empty and `feed` has nothing to add.
    void run(const Feed& feed = {});
    void refreshInfo();
    void setUrgency(Urgency urgency);
    /// Forgets unsent work, and lets what is in flight be collected even after a stop request.
    void windDown();

    /// Why what is learnt through these connections is not the whole truth, if that is so: a clause.
    [[nodiscard]] std::optional<QString> gap() const;
    /// If the reply says that the key is served elsewhere or not at all, that is a gap. Returns whether it does.
    bool noteRedirect(const Reply& reply);
    /// Blocks to ask whether these are still the primaries. If not, that is a gap, and it returns true.
    bool reviewTopology();

    std::vector<Shard>& shards() { return m_topology.shards; }
    /// Where the key's slot has no shard, one that will answer with a redirect.
    Shard& shardOf(BytesView key);
    [[nodiscard]] const Topology& topology() const { return m_topology; }
    [[nodiscard]] std::vector<Node*> nodes() const;
    /// The primaries' latest INFO, each and added up.
    [[nodiscard]] std::vector<ServerInfo> primaries() const;
    [[nodiscard]] ServerInfo info() const { return sumOf(primaries()); }
    /// For Target::otherNodes.
    [[nodiscard]] std::vector<std::pair<Address, Bytes>> otherNodes() const;
    /// For Target::knownReplicas.
    [[nodiscard]] std::vector<KnownReplica> knownReplicas() const;
    [[nodiscard]] std::int64_t keyCount() const;
    [[nodiscard]] double roundTrip() const { return m_topology.shards.front().primary->pacer().roundTrip(); }
    [[nodiscard]] const Target& target() const { return m_target; }
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }
    [[nodiscard]] OwnReads& ownReads() const { return *m_ownReads; }

private:
    Target m_target;
    std::stop_token m_stop;
    std::shared_ptr<OwnReads> m_ownReads;
    Topology m_topology;
    bool m_startedAsReplica;
    std::optional<QString> m_dialProblem;
    std::optional<QString> m_upset;
};

} // namespace tidemark
