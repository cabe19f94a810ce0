#include "tests/support/http.h"

#include "core/base/wait.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpSocket>

namespace tidemark {

QByteArray httpRequest(const QString& host, quint16 port, const QByteArray& requestLine) {
    QTcpSocket socket;
    socket.connectToHost(host, port);
    if (!socket.waitForConnected())
        return {};
    socket.write(requestLine + " HTTP/1.0\r\n\r\n");
    socket.waitForDisconnected();
    return socket.readAll();
}

MockReceiver::MockReceiver() {
    m_server.listen(QHostAddress::LocalHost);
    QObject::connect(&m_server, &QTcpServer::newConnection, [this] {
        QTcpSocket* socket = m_server.nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] {
            const QByteArray request = socket->peek(socket->bytesAvailable());
            const QJsonDocument body = QJsonDocument::fromJson(request.mid(request.indexOf("\r\n\r\n")));
            if (body.isNull() || !request.contains("application/json"))
                return;
            arrivals.push_back(clockNow());
            const QByteArray status = answer();
            if (status.startsWith("200"))
                texts << body["text"].toString();
            if (status.isEmpty())
                return;
            socket->write("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
            socket->disconnectFromHost();
        });
    });
}

QByteArray MockReceiver::url() const {
    return "http://127.0.0.1:" + QByteArray::number(m_server.serverPort()) + "/hooks/SECRET";
}

} // namespace tidemark
