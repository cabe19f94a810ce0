#pragma once

#include "core/connection/connection.h"
#include "core/connection/info_reader.h"
#include "core/connection/pacer.h"

#include <deque>

namespace tidemark {

/// One server process: a connection, its latest INFO, and a paced pipeline of slices of work.
class Node {
public:
    static constexpr BytesView clientName = "tidemark";

    using Answer = std::function<void(Replies&)>;

    Node(const Target& target, const std::stop_token& stop, double patience = Connection::usualPatience);

    /// Queues commands that touch about `work` keys. Server::run sends them and calls `answer`.
    void enqueue(Commands commands, std::size_t work, Answer answer);
    void enqueueInfo(std::function<void()> then = {});
    /// Blocks; only while nothing is queued or in flight.
    void readInfo();
    void dropQueued();

    /// Hands over the answers that have arrived and sends what is due. True if it did either.
    bool advance();
    /// When advance() must run again even if nothing arrives.
    [[nodiscard]] double nextDue() const;
    [[nodiscard]] bool hasNews() const { return !m_inFlight.empty() && m_connection.hasNews(); }
    [[nodiscard]] bool wantsWork() const { return m_workQueued < 2 * m_pacer.sliceKeys(); }
    [[nodiscard]] bool isIdle() const { return m_queued.empty() && m_inFlight.empty(); }

    [[nodiscard]] const ServerInfo& info() const { return m_reader.info(); }
    [[nodiscard]] std::int64_t keyCount() const { return info().database(m_connection.target().database).keys; }
    [[nodiscard]] const Target& target() const { return m_connection.target(); }
    Connection& connection() { return m_connection; }
    InfoReader& infoReader() { return m_reader; }
    Pacer& pacer() { return m_pacer; }

private:
    struct Slice {
        Commands commands;
        std::size_t work = 0;
        Answer answer;
        double sentAt = 0;
        std::size_t replyBytes = 0;
    };

    bool takeInfo(const InfoReader::Questions& asked, const Replies& replies);
    std::optional<Reply> receive();
    bool sendWhatIsDue();
    [[nodiscard]] bool maySend() const;
    [[nodiscard]] double silenceDeadline() const;

    Connection m_connection;
    Pacer m_pacer;
    InfoReader m_reader;
    std::deque<Slice> m_queued;
    std::deque<Slice> m_inFlight;
    Replies m_arrived;
    std::size_t m_workQueued = 0;
    std::size_t m_workInFlight = 0;
    double m_lastAnswer = 0;
};

} // namespace tidemark
