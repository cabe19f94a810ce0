#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"
#include "core/model/measure.h"

namespace tidemark {

/// One key, the questions about it, and then the answers. What was not asked or not told stays empty.
struct ProbedKey {
    struct Questions {
        bool size = false;
        bool use = false;       ///< its idle time on every node, or under LFU its counter
        bool traits = false;    ///< with its TTL
        bool trustsUse = false; ///< it is known to hold no shared integer
    };

    Bytes name;
    Questions asks;
    std::size_t tag = 0; ///< the caller's own
    NameHash hash = 0;
    Usage* usage = nullptr; ///< of its generation

    bool isGone = false;
    bool sizeDenied = false;
    std::optional<std::int64_t> bytes;
    double usedAt = never; ///< the latest on any node; never for a shared integer
    std::optional<std::int64_t> counter;
    std::optional<KeyTraits> traits;
    std::optional<double> secondsLeft;

    /// Writes what was learnt of its use into `usage`.
    void noteUse() const;
};

/// Asks a primary and its replicas about keys, without reading a value or resetting an idle time. What a server will
/// not say becomes a doubt in the evidence. Used on the job's thread, inside Server::run.
class KeyProbe {
public:
    using Keys = std::vector<ProbedKey>;
    using Done = std::function<void(Keys&)>;

    KeyProbe(Server& server, Evidence& evidence) : m_server(server), m_evidence(evidence) {}

    /// `done` is called for each short run of the keys, when every node has answered for it.
    void probe(Shard& shard, Keys keys, const Done& done);
    /// Asks again about the keys last seen in use: at most `most` of them, taking turns.
    void probeWitnesses(std::size_t most, const std::optional<std::set<GenerationId>>& only, const Done& done);

private:
    enum class Question { Size, Ttl, Type, Sharing, Idle, Counter };
    using Asked = std::vector<std::pair<std::size_t, Question>>;

    static void askAbout(const ProbedKey& key, std::size_t index, const ServerInfo& node, bool isPrimary, Asked& asked);
    void send(Shard& shard, Keys keys, const Done& done);
    void takeAnswers(Keys& keys, const Asked& asked, const Replies& replies, const ServerInfo& node, bool isPrimary);
    static void takeTtl(ProbedKey& key, std::int64_t millis);
    void takeAbsence(ProbedKey& key, Question question, bool isPrimary);
    void takeError(ProbedKey& key, Question question, const Reply& reply);

    Server& m_server;
    Evidence& m_evidence;
    std::size_t m_turn = 0;
};

} // namespace tidemark
