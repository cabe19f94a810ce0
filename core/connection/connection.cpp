#include "core/connection/connection.h"

#include "core/job/failure.h"
#include "core/job/wait.h"
#include "core/text/format.h"
#include "core/text/tr.h"

#include <QLocalSocket>
#include <QNetworkProxy>
#include <QTcpSocket>

namespace tidemark {
namespace {

constexpr qint64 receiveBuffer = 1 << 20;

// QLocalSocket's error codes are QAbstractSocket's.
QString dialProblem(int socketError, const Target& target, const QString& systemText) {
    switch (socketError) {
    case QAbstractSocket::ConnectionRefusedError:
        return Tr::tr("Nothing is listening at %1: check the address and that Redis is running.").arg(target.address());
    case QAbstractSocket::HostNotFoundError:
        return target.socketPath.isEmpty()
                   ? Tr::tr("The host %1 was not found: check its spelling and your network.").arg(target.host)
                   : Tr::tr("There is no socket at %1: check the path and that Redis is running.")
                         .arg(target.address());
    case QAbstractSocket::SocketAccessError:
        return Tr::tr("You may not connect to %1: check its permissions.").arg(target.address());
    default:
        return Tr::tr("%1 cannot be reached (%2): check the address and your network.")
            .arg(target.address(), systemText);
    }
}

} // namespace

Connection::Connection(Target target, std::stop_token stop, double patience)
    : m_target(std::move(target)), m_stop(std::move(stop)), m_patience(patience) {
    prepareThreadForSockets();
    if (m_target.socketPath.isEmpty()) {
        open<QTcpSocket>([this](QTcpSocket& socket) {
            socket.setProxy(QNetworkProxy::NoProxy);
            QObject::connect(&socket, &QTcpSocket::connected,
                             [&socket] { socket.setSocketOption(QAbstractSocket::LowDelayOption, 1); });
            socket.connectToHost(m_target.host, m_target.port);
        });
    } else {
        open<QLocalSocket>([this](QLocalSocket& socket) { socket.connectToServer(m_target.socketPath); });
    }
    logIn();
}

Connection::~Connection() = default;

template <typename Socket, typename Dial>
void Connection::open(const Dial& dial) {
    m_socket = std::make_unique<Socket>();
    auto* socket = static_cast<Socket*>(m_socket.get());
    socket->setReadBufferSize(receiveBuffer);
    m_flush = [socket] { socket->flush(); };
    QObject::connect(socket, &Socket::errorOccurred, [this](auto code) { m_socketError = code; });
    dial(*socket);
    if (!waitUntil([&] { return m_socketError || socket->state() == Socket::ConnectedState; }, clockNow() + m_patience,
                   m_stop))
        failAsSilent();
    if (m_socketError)
        throw Failure(dialProblem(*m_socketError, m_target, socket->errorString()));
}

void Connection::logIn() {
    const auto refuse = [this](const QString& sentence) {
        throw Failure(sentence.arg(m_target.address()), Failure::Kind::Login);
    };
    if (!m_target.password.empty() || !m_target.user.empty()) {
        const Reply reply =
            m_target.user.empty() ? ask({"AUTH", m_target.password}) : ask({"AUTH", m_target.user, m_target.password});
        // The server's own words stay out of these messages, because they can quote the password.
        if (reply.text().find("without any password configured") != BytesView::npos)
            refuse(Tr::tr("%1 has no password: connect without one."));
        if (reply.text().starts_with("ERR max number") || reply.text().starts_with("DENIED"))
            reply.fail("AUTH");
        if (reply.isError())
            refuse(m_target.user.empty()
                       ? Tr::tr("%1 refused the password: check it, and whether a user name is needed.")
                       : Tr::tr("%1 refused the user name or password: check both."));
    }
    const std::string database = std::to_string(m_target.database);
    const Reply reply = m_target.database == 0 ? ask({"PING"}) : ask({"SELECT", database});
    if (reply.text().starts_with("NOAUTH"))
        refuse(Tr::tr("%1 needs a password: enter it, or give it in the URL or in REDISCLI_AUTH."));
    if (reply.text().find("out of range") != BytesView::npos)
        refuse(Tr::tr("%1 has no database with that number: choose a lower one."));
    if (reply.isError() && (m_target.database != 0 || !reply.isDenial()))
        reply.fail(m_target.database == 0 ? "PING" : "SELECT");
}

Replies Connection::call(const Commands& commands) {
    send(commands);
    Replies replies;
    const auto complete = [&] {
        while (replies.size() < commands.count()) {
            auto reply = receive();
            if (!reply)
                return false;
            replies.push_back(std::move(*reply));
        }
        return true;
    };
    if (!waitUntil(complete, clockNow() + m_patience, m_stop))
        failAsSilent();
    return replies;
}

Reply Connection::ask(std::initializer_list<BytesView> command) {
    return std::move(call(command).front());
}

void Connection::send(const Commands& commands) {
    if (commands.writes() && m_target.readOnly)
        throw Failure(Tr::tr("This connection is read-only: connect without that setting to change the server."));
    if (!m_socketError) {
        m_socket->write(commands.wire().data(), std::ssize(commands.wire()));
        m_flush();
    }
}

std::optional<Reply> Connection::receive() {
    for (;;) {
        auto reply = m_reader.next();
        if (!reply)
            throw Failure(
                Tr::tr("%1 %2: check that this is the port of a Redis server.").arg(m_target.address(), reply.error()));
        if (*reply)
            return std::move(*reply);
        if (m_socket->bytesAvailable() == 0)
            break;
        const QByteArray received = m_socket->readAll();
        m_reader.feed({received.constData(), static_cast<std::size_t>(received.size())});
    }
    if (m_socketError)
        throw Failure(Tr::tr("%1 closed the connection: check that Redis is running there, without TLS.")
                          .arg(m_target.address()));
    return std::nullopt;
}

bool Connection::hasNews() const {
    return m_socketError || m_socket->bytesAvailable() > 0;
}

void Connection::failAsSilent() const {
    throw Failure(Tr::tr("%1 did not answer within %2: check the address, your network and the server's load.")
                      .arg(m_target.address(), durationText(m_patience)));
}

void Connection::outliveStop(double patience) {
    m_stop = {};
    m_patience = patience;
}

} // namespace tidemark
