#pragma once

#include "core/connection/node.h"

#include <atomic>

namespace tidemark {

/// A primary and the replicas that serve its keys.
struct Shard {
    std::unique_ptr<Node> primary;
    std::vector<std::unique_ptr<Node>> replicas;

    [[nodiscard]] std::vector<Node*> nodes() const;
};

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

/// One job's connections to a target, owned by the job's thread. A standalone server is one shard.
class Server {
public:
    /// Adds a little work to a shard that has room for it. False when it has none to add just now.
    using Feed = std::function<bool(Shard&)>;

    Server(Target target, std::stop_token stop, std::shared_ptr<OwnReads> ownReads = std::make_shared<OwnReads>());

    /// Connects to every replica that the nodes' latest INFO names, and lets go of the others.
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

    std::vector<Shard>& shards() { return m_shards; }
    Shard& shardOf(BytesView /*key*/) { return m_shards.front(); }
    [[nodiscard]] std::vector<Node*> nodes() const;
    [[nodiscard]] Node& primary() const { return *m_shards.front().primary; }
    [[nodiscard]] const ServerInfo& info() const { return primary().info(); }
    [[nodiscard]] std::int64_t keyCount() const;
    [[nodiscard]] const Target& target() const { return m_target; }
    [[nodiscard]] OwnReads& ownReads() const { return *m_ownReads; }

private:
    void dialReplica(Shard& shard, const ServerInfo::Replica& address);

    Target m_target;
    std::stop_token m_stop;
    std::shared_ptr<OwnReads> m_ownReads;
    std::vector<Shard> m_shards;
    std::optional<QString> m_dialProblem;
};

} // namespace tidemark
