#pragma once

#include "core/connection/link_failure.h"

#include <functional>
#include <memory>
#include <stop_token>

class QIODevice;

namespace tidemark {

class SshTunnel;

/// A stream of bytes to one address: TCP or a Unix socket, directly or through SSH, with or without TLS. It belongs
/// to the thread that made it.
class Link {
public:
    /// Blocks until it is open. Throws LinkFailure or Cancelled.
    Link(Target target, const std::stop_token& stop, double patience);
    ~Link();
    Q_DISABLE_COPY_MOVE(Link)

    void write(BytesView bytes);
    /// What has arrived, without waiting. Throws once the link has closed and all has been read.
    QByteArray read();
    [[nodiscard]] bool hasNews() const;
    [[noreturn]] void failAsSilent(double patience) const;

private:
    template <typename Socket>
    Socket& makeSocket();
    void await(const std::function<bool()>& ready, const std::stop_token& stop, double patience) const;
    [[noreturn]] void failToDial() const;

    Target m_target;
    std::optional<int> m_error;
    bool m_heard = false;
    std::function<void()> m_flush;
    std::unique_ptr<SshTunnel> m_tunnel;
    std::unique_ptr<QIODevice> m_socket;
};

} // namespace tidemark
