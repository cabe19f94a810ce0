#include "app/cli/metrics_server.h"

#include "core/base/tr.h"

#include <QRegularExpression>
#include <QtEndian>

#include <microhttpd.h>
#ifndef _WIN32
#include <netinet/in.h>
#endif

#include <bit>

namespace tidemark {
namespace {

MHD_Result answer(void* servers, MHD_Connection* connection, const char* path, const char* method,
                  const char* /*version*/, const char* /*body*/, std::size_t* /*bodySize*/, void** /*state*/) {
    unsigned status = MHD_HTTP_OK;
    if (BytesView(path) != "/metrics")
        status = MHD_HTTP_NOT_FOUND;
    else if (BytesView(method) != MHD_HTTP_METHOD_GET && BytesView(method) != MHD_HTTP_METHOD_HEAD)
        status = MHD_HTTP_METHOD_NOT_ALLOWED;
    QByteArray text = status == MHD_HTTP_OK
                          ? metricsOf(static_cast<Mailbox<std::vector<ServerState>>*>(servers)->peek().value_or(
                                          std::vector<ServerState>()))
                                .toUtf8()
                          : "Only GET /metrics is served.\n";
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> response(
        MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY), MHD_destroy_response);
    MHD_add_response_header(response.get(), MHD_HTTP_HEADER_CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
    return MHD_queue_response(connection, status, response.get());
}

} // namespace

Result<MetricsServer::Endpoint> MetricsServer::parseEndpoint(const QString& text) {
    static const QRegularExpression form(R"(^(?:\[([^\]]+)\]:|([^:]*):)?(\d+)$)");
    const auto match = form.match(text.trimmed());
    const QString host = match.captured(1) + match.captured(2);
    Endpoint endpoint{host.isEmpty() || host == "localhost" ? QHostAddress(QHostAddress::LocalHost)
                                                            : QHostAddress(host),
                      match.captured(3).toUShort()};
    if (endpoint.host.isNull() || endpoint.port == 0)
        return error(Tr::tr("Give a port such as 9713, or an IP address and a port such as 0.0.0.0:9713."));
    return endpoint;
}

MetricsServer::MetricsServer(const Endpoint& endpoint) : m_daemon(nullptr, MHD_stop_daemon) {
    constexpr unsigned mostConnections = 64;
    constexpr unsigned idleSeconds = 10;
    const bool isV6 = endpoint.host.protocol() == QAbstractSocket::IPv6Protocol;
    sockaddr_in v4{};
    v4.sin_family = AF_INET;
    v4.sin_port = qToBigEndian(endpoint.port);
    v4.sin_addr.s_addr = qToBigEndian(endpoint.host.toIPv4Address());
    sockaddr_in6 v6{};
    v6.sin6_family = AF_INET6;
    v6.sin6_port = v4.sin_port;
    v6.sin6_addr = std::bit_cast<in6_addr>(endpoint.host.toIPv6Address());
    m_daemon.reset(MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | (isV6 ? MHD_USE_IPv6 : MHD_NO_FLAG), endpoint.port,
                                    nullptr, nullptr, answer, &m_servers, MHD_OPTION_SOCK_ADDR,
                                    isV6 ? static_cast<void*>(&v6) : &v4, MHD_OPTION_CONNECTION_LIMIT, mostConnections,
                                    MHD_OPTION_CONNECTION_TIMEOUT, idleSeconds, MHD_OPTION_END));
    if (!m_daemon)
        throw Failure(Tr::tr("The metrics cannot be served on port %1 of %2: check that the port is free, and that the "
                             "address is this machine's.")
                          .arg(QString::number(endpoint.port), endpoint.host.toString()));
}

} // namespace tidemark
