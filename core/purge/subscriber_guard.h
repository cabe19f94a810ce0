#pragma once

#include "core/connection/clients.h"

#include <map>

namespace tidemark {

/// With keyspace events on, every deleted key is a message to each subscriber, and a server drops one that falls too
/// far behind. This holds a shard's deletions to what its subscribers have read.
class SubscriberGuard {
public:
    explicit SubscriberGuard(Shard& shard) : m_shard(shard) {}

    /// Whether more keys may go now. It asks the nodes again as that needs.
    bool allows();
    /// Of keys that are being probed. Returns the bytes of their messages.
    std::int64_t noteSent(const std::vector<Bytes>& names);
    /// Their deletion is in the pipeline, ahead of any later question.
    void noteQueued(std::int64_t bytes) { m_done += bytes; }

private:
    void ask();
    bool isReading(const Node& node, const Client& client);

    Shard& m_shard;
    std::int64_t m_backlog = 0;   ///< of the subscriber that was furthest behind
    std::int64_t m_sent = 0;      ///< bytes of messages, as these deletions would make
    std::int64_t m_done = 0;      ///< of those, the ones that are in the pipeline
    std::int64_t m_accounted = 0; ///< and the ones that the backlog includes
    int m_unanswered = 0;
    double m_nextQuestion = 0;
    /// By client: its backlog, and since when that has not fallen.
    std::map<std::pair<const Node*, std::int64_t>, std::pair<std::int64_t, double>> m_subscribers;
};

} // namespace tidemark
