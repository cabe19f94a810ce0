#pragma once

#include "core/connection/link.h"
#include "core/connection/protocol.h"

namespace tidemark {

/// One logged-in link to one node. It belongs to the thread that made it and never reconnects, so whatever was
/// learnt through it is about one server process. Faults are thrown as Failure, stop requests as Cancelled.
class Connection {
public:
    static constexpr double usualPatience = 5;

    /// `patience` is how many seconds the node may take over connecting, and over any one answer.
    Connection(Target target, std::stop_token stop, double patience = usualPatience);

    Replies call(const Commands& commands);
    Reply ask(std::initializer_list<BytesView> command);
    /// False if the node does not allow it.
    bool select(int database);

    /// Does not wait. On a read-only target, commands that write are refused here.
    void send(const Commands& commands);
    /// Does not wait: the next reply, if it has arrived.
    std::optional<Reply> receive();
    /// True when receive() has new bytes or a fault to report.
    [[nodiscard]] bool hasNews() const { return m_link.hasNews(); }
    [[nodiscard]] std::size_t bytesRead() const { return m_reader.bytesRead(); }
    [[noreturn]] void failAsSilent() const { m_link.failAsSilent(m_patience); }

    /// From now on waits end by `patience` alone, so that a cancelled job can collect its last answers.
    void outliveStop(double patience);

    [[nodiscard]] const Target& target() const { return m_target; }
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }
    [[nodiscard]] double patience() const { return m_patience; }
    /// The bare round trip, since logging in sends only a few bytes.
    [[nodiscard]] double quickestCall() const { return m_quickestCall; }

private:
    void logIn();
    void authenticate();
    Reply offerPassword();
    [[noreturn]] void refuse(const QString& sentence, bool wantsPassword = false) const;

    Target m_target;
    std::stop_token m_stop;
    double m_patience;
    double m_quickestCall = m_patience;
    ReplyReader m_reader;
    Link m_link;
};

} // namespace tidemark
