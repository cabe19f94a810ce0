#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"
#include "core/model/measure.h"

namespace tidemark {

/// One key, the questions about it, and then the answers. What was not asked or not told stays empty.
struct ProbedKey {
    struct Questions {
        bool size = false;
        bool roughSize = false; ///< with no second look at one that may be a large collection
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
    double bytesMargin = 0;    ///< of a collection that is too large to look at whole
    bool isCollection = false; ///< asked only of a large key
    double usedAt = never;     ///< the latest on any node; never for a shared integer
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
    struct Batch;

    void send(Shard& shard, Keys keys, const Done& done);
    /// Of those whose size may rest on too few of their elements.
    void lookAgainAtLargeKeys(Node& primary, const std::shared_ptr<Batch>& batch);
    void measureCollection(Node& primary, const std::shared_ptr<Batch>& batch, ProbedKey& key);
    void takeAnswers(Keys& keys, const Asked& asked, const Replies& replies, const ServerInfo& node, bool isPrimary);
    static void takeTtl(ProbedKey& key, std::int64_t millis);
    void takeAbsence(ProbedKey& key, Question question, bool isPrimary);
    void takeError(ProbedKey& key, Question question, const Reply& reply);

    Server& m_server;
    Evidence& m_evidence;
    std::size_t m_turn = 0;
};

} // namespace tidemark
