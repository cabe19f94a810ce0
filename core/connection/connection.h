#pragma once

#include "core/connection/protocol.h"
#include "core/connection/target.h"

#include <functional>
#include <stop_token>

class QIODevice;

namespace tidemark {

/// One logged-in link to one node. It belongs to the thread that made it and never reconnects, so whatever was
/// learnt through it is about one server process. Faults are thrown as Failure, stop requests as Cancelled.
class Connection {
public:
    static constexpr double usualPatience = 5;

    /// `patience` is how many seconds the node may take over connecting, and over any one answer.
    Connection(Target target, std::stop_token stop, double patience = usualPatience);
    ~Connection();
    Q_DISABLE_COPY_MOVE(Connection)

    Replies call(const Commands& commands);
    Reply ask(std::initializer_list<BytesView> command);

    /// Does not wait. On a read-only target, commands that write are refused here.
    void send(const Commands& commands);
    /// Does not wait: the next reply, if it has arrived.
    std::optional<Reply> receive();
    /// True when receive() has new bytes or a fault to report.
    [[nodiscard]] bool hasNews() const;
    [[noreturn]] void failAsSilent() const;

    /// From now on waits end by `patience` alone, so that a cancelled job can collect its last answers.
    void outliveStop(double patience);

    [[nodiscard]] const Target& target() const { return m_target; }
    [[nodiscard]] double patience() const { return m_patience; }
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }

private:
    template <typename Socket, typename Dial>
    void open(const Dial& dial);
    void logIn();

    Target m_target;
    std::stop_token m_stop;
    double m_patience;
    ReplyReader m_reader;
    std::optional<int> m_socketError;
    std::function<void()> m_flush;
    std::unique_ptr<QIODevice> m_socket;
};

} // namespace tidemark
