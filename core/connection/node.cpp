#include "core/connection/node.h"

#include "core/base/wait.h"
#include "core/connection/proxy_check.h"

#include <algorithm>
#include <limits>

namespace tidemark {
namespace {

Connection connectionTo(const Target& target, const std::stop_token& stop, double patience) {
    try {
        return {target, stop, patience};
    } catch (const HangUp&) {
        if (target.database != 0)
            ruleOutProxy(target, {"SELECT", std::to_string(target.database)}, stop);
        throw;
    }
}

} // namespace

Node::Node(const Target& target, const std::stop_token& stop, double patience)
    : m_connection(connectionTo(target, stop, patience)), m_reader(target) {
    try {
        readInfo();
    } catch (const HangUp&) {
        ruleOutProxy(m_connection.target(), {"INFO"}, stop);
        throw;
    }
    // It goes out with the first work, and a refusal does no harm. A proxy, which has no run id, may hang up on it.
    if (!info().runId.empty())
        enqueue({"CLIENT", "SETNAME", clientName}, 0, [](const Replies&) {});
}

void Node::enqueue(Commands commands, std::size_t work, Answer answer) {
    m_workQueued += work;
    m_queued.push_back({.commands = std::move(commands), .work = work, .answer = std::move(answer)});
}

void Node::enqueueInfo(std::function<void()> then) {
    const InfoReader::Questions asked = m_reader.questions();
    enqueue(InfoReader::commandsFor(asked), m_pacer.sliceKeys(),
            [this, asked, then = std::move(then)](const Replies& replies) {
                if (!takeInfo(asked, replies))
                    enqueueInfo(then);
                else if (then)
                    then();
            });
}

void Node::readInfo() {
    for (bool settled = false; !settled;) {
        const InfoReader::Questions asked = m_reader.questions();
        const Replies replies = m_connection.call(InfoReader::commandsFor(asked));
        m_pacer.noteRoundTrip(m_connection.quickestCall());
        settled = takeInfo(asked, replies);
    }
}

bool Node::takeInfo(const InfoReader::Questions& asked, const Replies& replies) {
    const bool settled = m_reader.take(asked, replies);
    m_pacer.noteInfo(info());
    return settled;
}

std::optional<Reply> Node::receive() {
    try {
        return m_connection.receive();
    } catch (const HangUp&) {
        if (std::ranges::any_of(m_inFlight,
                                [](const Slice& slice) { return slice.commands.wire().contains("\nSCAN\r"); }))
            ruleOutProxy(target(), {"SCAN", "0", "COUNT", "1"}, m_connection.stop());
        throw;
    }
}

void Node::dropQueued() {
    m_queued.clear();
    m_workQueued = 0;
}

bool Node::sendWhatIsDue() {
    const std::size_t waiting = m_queued.size();
    while (maySend()) {
        const double now = clockNow();
        if (now < m_pacer.nextSend())
            break;
        // Small slices share a write, which saves the server a system call for each.
        Commands together;
        std::size_t work = 0;
        do {
            Slice& slice = m_inFlight.emplace_back(std::move(m_queued.front()));
            m_queued.pop_front();
            slice.sentAt = now;
            work += slice.work;
            together.append(slice.commands);
        } while (!m_queued.empty() && work + m_queued.front().work <= m_pacer.sliceKeys() * 5 / 4);
        m_connection.send(together);
        m_workQueued -= work;
        m_workInFlight += work;
        m_pacer.sent(now, work);
    }
    return m_queued.size() != waiting;
}

bool Node::advance() {
    bool moved = sendWhatIsDue();
    while (!m_inFlight.empty()) {
        const std::size_t before = m_connection.bytesRead();
        auto reply = receive();
        m_inFlight.front().replyBytes += m_connection.bytesRead() - before;
        if (!reply)
            break;
        m_arrived.push_back(std::move(*reply));
        if (m_arrived.size() < m_inFlight.front().commands.count())
            continue;
        const Slice slice = std::move(m_inFlight.front());
        m_inFlight.pop_front();
        m_workInFlight -= slice.work;
        Replies replies = std::exchange(m_arrived, {});
        m_lastAnswer = clockNow();
        m_pacer.answered(m_lastAnswer, m_lastAnswer - slice.sentAt, slice.work,
                         slice.commands.wire().size() + slice.replyBytes);
        slice.answer(replies);
        moved = true;
        sendWhatIsDue();
    }
    if (clockNow() > silenceDeadline())
        m_connection.failAsSilent();
    return moved;
}

double Node::nextDue() const {
    return maySend() ? std::min(m_pacer.nextSend(), silenceDeadline()) : silenceDeadline();
}

bool Node::maySend() const {
    return !m_queued.empty() && m_workInFlight < m_pacer.depth() * m_pacer.sliceKeys();
}

double Node::silenceDeadline() const {
    if (m_inFlight.empty())
        return std::numeric_limits<double>::infinity();
    return std::max(m_inFlight.front().sentAt, m_lastAnswer) + m_connection.patience();
}

} // namespace tidemark
