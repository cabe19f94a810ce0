#pragma once

#include "tests/support/test_server.h"

namespace tidemark {

/// A loopback port that forwards to another, as a port-forward or a VPN does, on a thread of its own.
class Relay {
public:
    /// Sees the bytes that a client sends, before they are forwarded. Runs on the relay's thread.
    using Tap = std::function<void(BytesView)>;
    /// Changes the bytes that the server sends.
    using Rewrite = std::function<QByteArray(const QByteArray&)>;

    struct Options {
        double roundTrip = 0;
        double bytesPerSecond = 0; ///< each way; 0 is no limit
        Tap tap;
        Rewrite rewrite;
        quint16 port = freePort();
    };

    explicit Relay(quint16 to);
    Relay(quint16 to, Options options);

    [[nodiscard]] Target target() const { return {.port = m_options.port}; }
    [[nodiscard]] QString address() const { return target().address(); }
    /// While silent it holds everything back, and closes nothing.
    void setSilent(bool silent) { m_silent = silent; }
    /// Closes the present connections.
    void cut() { m_cut = true; }

private:
    struct Link;

    void run(const std::stop_token& stop, quint16 to);

    Options m_options;
    std::atomic<bool> m_listening = false;
    std::atomic<bool> m_silent = false;
    std::atomic<bool> m_cut = false;
    std::jthread m_thread;
};

} // namespace tidemark
