#include "core/purge/subscriber_guard.h"

#include "core/base/wait.h"

namespace tidemark {
namespace {

// The usual limits are 32 MB at once, and 8 MB for a minute.
constexpr std::int64_t mostBacklog = 6 << 20;

std::int64_t messageBytesOf(const std::vector<Bytes>& names) {
    constexpr std::int64_t framing = 90;
    std::int64_t bytes = 0;
    for (const Bytes& name : names)
        bytes += 2 * (std::ssize(name) + framing); // on the key's channel, and on the event's
    return bytes;
}

} // namespace

bool SubscriberGuard::allows() {
    if (std::ranges::none_of(m_shard.nodes(), [](const Node* node) { return node->info().hasSubscribers; })) {
        m_accounted = m_done;
        return true;
    }
    const std::int64_t expected = m_backlog + m_sent - m_accounted;
    if (expected > mostBacklog / 3 && m_unanswered == 0 && clockNow() >= m_nextQuestion)
        ask();
    return expected < mostBacklog;
}

std::int64_t SubscriberGuard::noteSent(const std::vector<Bytes>& names) {
    const std::int64_t bytes = messageBytesOf(names);
    m_sent += bytes;
    return bytes;
}

void SubscriberGuard::ask() {
    constexpr double interval = 0.02;
    m_nextQuestion = clockNow() + interval;
    const auto worst = std::make_shared<std::int64_t>();
    for (Node* node : m_shard.nodes()) {
        ++m_unanswered;
        const bool lists = node->info().clients <= mostClientsToList;
        node->enqueue(lists ? Commands{"CLIENT", "LIST", "TYPE", "pubsub"} : Commands{"PING"},
                      node->pacer().sliceKeys(), [this, node, lists, worst, done = m_done](const Replies& replies) {
                          const bool listed = lists && !replies.front().isError();
                          for (const Client& client :
                               listed ? parseClients(replies.front().text())
                                      : std::vector<Client>{{.unreadBytes = node->info().largestOutput}})
                              *worst = std::max(*worst, isReading(*node, client) ? client.unreadBytes : 0);
                          if (--m_unanswered > 0)
                              return;
                          m_backlog = *worst;
                          m_accounted = done;
                      });
    }
}

/// One that has stopped reading cannot be saved by waiting.
bool SubscriberGuard::isReading(const Node& node, const Client& client) {
    constexpr double patience = 10;
    auto& [backlog, since] = m_subscribers[{&node, client.id}];
    if (std::exchange(backlog, client.unreadBytes) > client.unreadBytes || client.unreadBytes < mostBacklog / 3 ||
        since == 0)
        since = clockNow();
    return clockNow() - since < patience;
}

} // namespace tidemark
