#include "core/connection/node.h"

#include "core/base/wait.h"

#include <limits>

namespace tidemark {

Node::Node(const Target& target, const std::stop_token& stop, double patience) : m_connection(target, stop, patience) {
    readInfo();
    if (m_info.denied)
        readInfo(); // now asks for the key count another way
}

void Node::enqueue(Commands commands, std::size_t work, Answer answer) {
    m_workQueued += work;
    m_queued.push_back({.commands = std::move(commands), .work = work, .answer = std::move(answer)});
}

void Node::enqueueInfo(std::function<void()> then) {
    enqueue(infoCommands(), m_pacer.sliceKeys(), [this, then = std::move(then)](const Replies& replies) {
        takeInfo(replies);
        if (then)
            then();
    });
}

void Node::readInfo() {
    const double start = clockNow();
    const Replies replies = m_connection.call(infoCommands());
    m_pacer.noteRoundTrip(clockNow() - start);
    takeInfo(replies);
}

Commands Node::infoCommands() const {
    // Sent in one write, these run back to back, so the hit count and the probe count are of the same moment.
    Commands commands{"INFO"};
    if (m_info.denied)
        commands.add({"DBSIZE"});
    else
        commands.add({"INFO", "commandstats"});
    return commands;
}

void Node::takeInfo(const Replies& replies) {
    const Reply& general = replies.at(0);
    const Reply& second = replies.at(1);
    if (general.isError() && !general.isDenial())
        general.fail("INFO");
    m_info = parseInfo(Bytes(general.text()) + '\n' + Bytes(second.text()));
    m_info.at = clockNow();
    m_info.address = target().address();
    m_info.denied = general.isError();
    if (const auto keys = second.integer())
        m_info.databases[m_connection.target().database].keys = *keys;
    m_pacer.noteInfo(m_info);
}

void Node::dropQueued() {
    m_queued.clear();
    m_workQueued = 0;
}

bool Node::sendWhatIsDue() {
    const std::size_t waiting = m_queued.size();
    for (double now = clockNow(); maySend() && now >= m_pacer.nextSend(); now = clockNow()) {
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
        auto reply = m_connection.receive();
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
        m_pacer.answered(m_lastAnswer, m_lastAnswer - slice.sentAt, slice.work);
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
