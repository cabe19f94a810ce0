#include "core/connection/target.h"

#include "core/base/tr.h"

#include <QHostAddress>
#include <QUrl>

namespace tidemark {

QString Address::text() const {
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

bool Address::isLoopback() const {
    const QHostAddress ip(host);
    return host == "localhost" || host.endsWith(".localhost") || ip.isLoopback() || ip == QHostAddress::AnyIPv4;
}

QString Target::address() const {
    if (!sentinels.empty())
        return printable(service.toStdString());
    return socketPath.isEmpty() ? Address{host, port}.text() : printable(socketPath.toStdString());
}

QString Target::label() const {
    if (!name.isEmpty())
        return printable(name.toStdString());
    const QString place = database == 0 ? address() : address() + '/' + QString::number(database);
    return sshHost.isEmpty() ? place : Tr::tr("%1 via %2").arg(place, printable(sshHost.toStdString()));
}

QString Target::url() const {
    if (!socketPath.isEmpty())
        return "unix://" + QUrl::toPercentEncoding(socketPath, "/") + "?db=" + QString::number(database);
    const QString scheme = tls.enabled ? "rediss" : "redis";
    if (sentinels.empty())
        return scheme + "://" + address() + '/' + QString::number(database);
    QStringList list;
    std::ranges::transform(sentinels, std::back_inserter(list), &Address::text);
    return scheme + "+sentinel://" + list.join(',') + '/' + QUrl::toPercentEncoding(service) + '/' +
           QString::number(database);
}

QString Target::identity() const {
    return name.isEmpty() ? route() : "saved:" + name;
}

QString Target::route() const {
    Target plain = *this;
    if (host == "localhost")
        plain.host = "127.0.0.1";
    return sshHost.isEmpty() ? plain.url() : plain.url() + " via " + sshHost;
}

Target Target::inDatabase(int number) const {
    Target other = *this;
    other.name = number == database ? name : QString();
    other.database = number;
    return other;
}

bool Target::isLocal() const {
    return sshHost.isEmpty() && (!socketPath.isEmpty() || Address{host, port}.isLoopback());
}

Target Target::at(const Address& node) const {
    Target other = *this;
    other.sentinels.clear();
    other.otherNodes.clear();
    other.knownReplicas.clear();
    other.socketPath.clear();
    other.host = node.host;
    other.port = node.port;
    // Nodes are announced by IP, and their certificates are for the name that the person dialled.
    const QString dialled = sentinels.empty() ? host : sentinels.front().host;
    if (QHostAddress(node.host).isNull())
        other.tls.serverName.clear();
    else if (tls.serverName.isEmpty() && QHostAddress(dialled).isNull())
        other.tls.serverName = dialled;
    return other;
}

} // namespace tidemark
