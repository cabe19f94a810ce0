#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"

namespace tidemark {

/// Reads keys' idle times on a primary and its replicas, and writes what they show into the evidence. A key that
/// holds one of the server's shared integers is left out. Used on the job's thread, inside Server::run.
class UseProbe {
public:
    struct Subject {
        Bytes key;
        RecentUse* use = nullptr; ///< where this key's use is noted
        std::size_t tag = 0;      ///< the caller's own
        double usedAt = never;    ///< filled in: the latest use on any node
    };
    using Subjects = std::vector<Subject>;
    using Done = std::function<void(const Subjects&)>;

    UseProbe(Server& server, Evidence& evidence);

    /// `done` is called when every node has answered.
    void probe(Shard& shard, Subjects subjects, const Done& done = {});
    /// Probes again the keys last seen in use, of the given generations: at most `most` of them, taking turns.
    void probeWitnesses(std::size_t most, const std::optional<std::set<GenerationId>>& only = {});

private:
    struct Batch;

    void takeIdleTimes(Node& node, const std::shared_ptr<Batch>& batch, const Replies& replies);
    void confirm(Node& node, const std::shared_ptr<Batch>& batch, std::vector<std::pair<std::size_t, double>> uses);
    /// The reply's number, after accounting for a key that has gone or a server that will not say.
    std::optional<std::int64_t> numberIn(const Reply& reply, const char* command, const Node& node);

    Server& m_server;
    Evidence& m_evidence;
    std::size_t m_turn = 0;
};

} // namespace tidemark
