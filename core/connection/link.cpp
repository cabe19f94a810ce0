#include "core/connection/link.h"

#include "core/base/format.h"
#include "core/base/wait.h"
#include "core/connection/ssh_tunnel.h"
#include "core/connection/tls.h"

#include <QLocalSocket>
#include <QNetworkProxy>
#include <QSslSocket>

namespace tidemark {

using Step = LinkFailure::Step;

Link::Link(Target target, const std::stop_token& stop, double patience) : m_target(std::move(target)) {
    prepareThreadForSockets();
    if (m_target.sshHost.isEmpty() && !m_target.socketPath.isEmpty()) {
        auto& socket = makeSocket<QLocalSocket>();
        socket.connectToServer(m_target.socketPath);
        await([&] { return socket.state() == QLocalSocket::ConnectedState; }, stop, patience);
        if (m_error)
            failToDial();
        return;
    }
    QTcpSocket& socket = m_target.tls.enabled ? makeSocket<QSslSocket>() : makeSocket<QTcpSocket>();
    socket.setProxy(QNetworkProxy::NoProxy);
    if (m_target.sshHost.isEmpty()) {
        socket.connectToHost(m_target.host, m_target.port);
        await([&] { return socket.state() == QTcpSocket::ConnectedState; }, stop, patience);
        if (m_error)
            failToDial();
        socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
    } else {
        m_tunnel = std::make_unique<SshTunnel>(m_target);
        socket.setSocketDescriptor(m_tunnel->descriptor());
    }
    auto* secure = qobject_cast<QSslSocket*>(&socket);
    if (secure == nullptr)
        return;
    startHandshake(*secure, m_target);
    // A plain Redis port takes the handshake for an unfinished command, and says nothing.
    waitUntil([&] { return m_error || secure->isEncrypted(); }, clockNow() + patience, stop);
    if (m_error && m_tunnel)
        m_tunnel->explainClosure();
    verifyHandshake(*secure, m_target);
}

Link::~Link() = default;

template <typename Socket>
Socket& Link::makeSocket() {
    constexpr qint64 receiveBuffer = 1 << 20;
    m_socket = std::make_unique<Socket>();
    auto* socket = static_cast<Socket*>(m_socket.get());
    socket->setReadBufferSize(receiveBuffer);
    m_flush = [socket] { socket->flush(); };
    QObject::connect(socket, &Socket::errorOccurred, [this](auto code) { m_error = code; });
    return *socket;
}

void Link::await(const std::function<bool()>& ready, const std::stop_token& stop, double patience) const {
    if (!waitUntil([&] { return m_error || ready(); }, clockNow() + patience, stop))
        failAsSilent(patience);
}

void Link::write(BytesView bytes) {
    if (m_error)
        return;
    m_socket->write(bytes.data(), static_cast<qint64>(bytes.size()));
    m_flush();
}

QByteArray Link::read() {
    if (m_socket->bytesAvailable() > 0) {
        m_heard = true;
        return m_socket->readAll();
    }
    if (!m_error)
        return {};
    if (m_tunnel)
        m_tunnel->explainClosure();
    const QString subject = subjectOf(m_target);
    if (m_heard)
        throw HangUp(m_target, Step::Reach,
                     Tr::tr("%1 closed the connection: check that it is still running.").arg(subject));
    // TLS 1.3 turns a client certificate down only after the handshake.
    if (m_target.tls.enabled)
        throw HangUp(
            m_target, Step::Tls,
            Tr::tr("%1 hung up after the TLS handshake: give a client certificate that it trusts.").arg(subject));
    throw HangUp(m_target, Step::Reach,
                 Tr::tr("%1 hung up at once: check that Redis is behind that port, and use rediss:// if it needs TLS.")
                     .arg(subject));
}

bool Link::hasNews() const {
    return m_error || m_socket->bytesAvailable() > 0;
}

void Link::failAsSilent(double patience) const {
    throw LinkFailure(m_target, m_tunnel && !m_heard ? Step::Tunnel : Step::Reach,
                      Tr::tr("%1 did not answer within %2: check the address, your network and the server's load.")
                          .arg(subjectOf(m_target), durationText(patience)));
}

void Link::failToDial() const {
    const QString address = m_target.address();
    QString sentence = Tr::tr("%1 cannot be reached (%2): check the address and your network.")
                           .arg(subjectOf(m_target), m_socket->errorString());
    // QLocalSocket's error codes are QAbstractSocket's.
    if (m_error == QAbstractSocket::ConnectionRefusedError)
        sentence = Tr::tr("Nothing is listening at %1: check the address and that %2 is running.")
                       .arg(address, m_target.isSentinel ? "Sentinel" : "Redis");
    else if (m_error == QAbstractSocket::HostNotFoundError && m_target.socketPath.isEmpty())
        sentence = Tr::tr("The host %1 was not found: check its spelling and your network.").arg(m_target.host);
    else if (m_error == QAbstractSocket::HostNotFoundError)
        sentence = Tr::tr("There is no socket at %1: check the path and that Redis is running.").arg(address);
    throw LinkFailure(m_target, Step::Reach, sentence);
}

} // namespace tidemark
