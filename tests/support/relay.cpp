#include "tests/support/relay.h"

#include "core/base/failure.h"
#include "core/base/wait.h"
#include "tests/support/test.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <deque>
#include <list>

namespace tidemark {

struct Relay::Link {
    struct Parcel {
        double due = 0;
        QTcpSocket* to = nullptr;
        QByteArray bytes;
    };

    std::unique_ptr<QTcpSocket> client;
    QTcpSocket server;
    std::deque<Parcel> parcels;
    double upFreeAt = 0;
    double downFreeAt = 0;

    [[nodiscard]] bool hasNews() const { return client->bytesAvailable() > 0 || server.bytesAvailable() > 0; }
    [[nodiscard]] bool isOver() const {
        return parcels.empty() && server.bytesToWrite() == 0 && client->bytesToWrite() == 0 &&
               (client->state() == QTcpSocket::UnconnectedState || server.state() == QTcpSocket::UnconnectedState);
    }

    void collect(const Options& options) {
        const auto send = [&](QTcpSocket* to, const QByteArray& bytes) {
            double& free = to == &server ? upFreeAt : downFreeAt;
            free = std::max(free, clockNow()) +
                   (options.bytesPerSecond > 0 ? static_cast<double>(bytes.size()) / options.bytesPerSecond : 0);
            const double due = free + options.roundTrip / 2;
            parcels.insert(std::ranges::upper_bound(parcels, due, {}, &Parcel::due), {due, to, bytes});
        };
        if (const QByteArray sent = client->readAll(); !sent.isEmpty()) {
            if (options.tap)
                options.tap({sent.constData(), static_cast<std::size_t>(sent.size())});
            send(&server, sent);
        }
        if (const QByteArray answered = server.readAll(); !answered.isEmpty())
            send(client.get(), options.rewrite ? options.rewrite(answered) : answered);
    }

    void deliver() {
        for (; !parcels.empty() && parcels.front().due <= clockNow(); parcels.pop_front()) {
            QTcpSocket* to = parcels.front().to;
            if (to->state() == QTcpSocket::UnconnectedState)
                continue;
            to->write(parcels.front().bytes);
            to->flush();
        }
    }
};

Relay::Relay(quint16 to) : Relay(to, Options()) {}

Relay::Relay(quint16 to, Options options)
    : m_options(std::move(options)), m_thread([this, to](const std::stop_token& stop) { run(stop, to); }) {
    waitFor([this] { return m_listening.load(); });
}

void Relay::run(const std::stop_token& stop, quint16 to) {
    prepareThreadForSockets();
    QTcpServer listener;
    std::list<Link> links;
    m_listening = listener.listen(QHostAddress::LocalHost, m_options.port);
    try {
        for (;;) {
            while (QTcpSocket* client = listener.nextPendingConnection()) {
                Link& link = links.emplace_back();
                client->setParent(nullptr);
                link.client.reset(client);
                link.server.connectToHost(QHostAddress::LocalHost, to);
                link.server.waitForConnected();
                for (QTcpSocket* socket : {client, &link.server})
                    socket->setSocketOption(QTcpSocket::LowDelayOption, 1);
            }
            double next = clockNow() + 0.01;
            for (Link& link : links) {
                link.collect(m_options);
                if (m_silent)
                    continue;
                link.deliver();
                next = link.parcels.empty() ? next : std::min(next, link.parcels.front().due);
            }
            links.remove_if([all = m_cut.exchange(false)](const Link& link) { return all || link.isOver(); });
            waitUntil([&] { return listener.hasPendingConnections() || std::ranges::any_of(links, &Link::hasNews); },
                      next, stop);
        }
    } catch (const Cancelled&) {
        return;
    }
}

} // namespace tidemark
