#pragma once

#include <QTcpServer>

#include <functional>

namespace tidemark {

/// The whole response to one request, or nothing if nobody listens there.
QByteArray httpRequest(const QString& host, quint16 port, const QByteArray& requestLine);

/// A webhook's receiver on loopback, which works while the event loop runs.
class MockReceiver {
public:
    MockReceiver();
    [[nodiscard]] QByteArray url() const;

    QStringList texts; ///< of the posts that it accepted
    std::vector<double> arrivals;
    /// The status line and headers for each post; with none it never answers.
    std::function<QByteArray()> answer = [] { return "200 OK"; };

private:
    QTcpServer m_server;
};

} // namespace tidemark
