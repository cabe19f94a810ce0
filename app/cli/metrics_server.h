#pragma once

#include "core/base/job.h"
#include "core/health/metrics.h"

#include <QHostAddress>

struct MHD_Daemon;

namespace tidemark {

/// Serves /metrics and nothing else, from a thread of its own and from the states that it was last given.
class MetricsServer {
public:
    struct Endpoint {
        QHostAddress host;
        quint16 port = 0;
    };

    /// "HOST:PORT", or a port on loopback.
    static Result<Endpoint> parseEndpoint(const QString& text);

    /// Throws Failure if it cannot listen there.
    explicit MetricsServer(const Endpoint& endpoint);

    void publish(std::vector<ServerState> servers) { m_servers.put(std::move(servers)); }

private:
    Mailbox<std::vector<ServerState>> m_servers;
    std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> m_daemon;
};

} // namespace tidemark
