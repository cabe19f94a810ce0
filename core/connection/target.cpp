#include "core/connection/target.h"

#include "core/text/tr.h"

#include <QHostAddress>
#include <QUrl>
#include <QUrlQuery>

namespace tidemark {
namespace {

Bytes decoded(const QString& encoded) {
    return QByteArray::fromPercentEncoding(encoded.toUtf8()).toStdString();
}

QString asUrl(QString text) {
    text = text.trimmed();
    if (text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\''))
        text = text.mid(1, text.size() - 2);
    while (!text.contains("unix:") && !text.startsWith('/') && text.count('@') > 1) // only the last one ends the login
        text.replace(text.indexOf('@'), 1, "%40");
    if (text.contains("://") || text.startsWith("unix:/"))
        return text;
    if (text.startsWith('/'))
        return "unix://" + QUrl::toPercentEncoding(text, "/");
    if (QHostAddress(text).protocol() == QAbstractSocket::IPv6Protocol)
        return "redis://[" + text + ']';
    return "redis://" + (text.startsWith(':') && !text.contains('@') ? "127.0.0.1" + text : text);
}

} // namespace

QString Target::address() const {
    if (!socketPath.isEmpty())
        return printable(socketPath.toStdString());
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

QString Target::label() const {
    return database == 0 ? address() : address() + '/' + QString::number(database);
}

QString Target::identity() const {
    if (!socketPath.isEmpty())
        return "unix://" + QUrl::toPercentEncoding(socketPath, "/") + "?db=" + QString::number(database);
    Target plain = *this;
    if (host == "localhost")
        plain.host = "127.0.0.1";
    return "redis://" + plain.address() + '/' + QString::number(database);
}

bool Target::isLocal() const {
    const QHostAddress ip(host);
    return !socketPath.isEmpty() || host == "localhost" || host.endsWith(".localhost") || ip.isLoopback() ||
           ip == QHostAddress::AnyIPv4;
}

Result<Target> parseTarget(const QString& text) {
    if (text.trimmed().isEmpty())
        return error(Tr::tr("The address is empty: give host:port or a URL such as redis://127.0.0.1:6379/0."));
    const QUrl url(asUrl(text));
    const bool isSocket = url.scheme() == "unix" || url.scheme() == "redis+unix";
    // An unescaped / ? or # in a password ends the authority early, and part of it would be dialled as the host.
    const bool strayAt = (!isSocket && url.path().contains('@')) || url.query().contains('@') || url.hasFragment();
    if (text.contains('@') && (!url.isValid() || strayAt))
        return error(Tr::tr("The URL cannot be read: check its port, and write / ? # in a password as %2F %3F %23."));
    if (!url.isValid() || url.port() == 0 || strayAt)
        return error(Tr::tr("The address cannot be read: give host:port, with a port from 1 to 65535, or a URL such "
                            "as redis://127.0.0.1:6379/0."));
    if (url.scheme() == "rediss" || url.scheme() == "redis+sentinel")
        return error(
            Tr::tr("Tidemark does not speak TLS or Sentinel: use a redis:// or unix:// address of the primary."));
    if (!isSocket && url.scheme() != "redis")
        return error(Tr::tr("That kind of URL is not a Redis address: start it with redis:// or unix://."));

    Target target;
    const QUrlQuery query(url);
    target.user = decoded(url.userName(QUrl::FullyEncoded));
    target.password = decoded(url.password(QUrl::FullyEncoded));
    if (!target.user.empty() && !url.userInfo(QUrl::FullyEncoded).contains(':'))
        std::swap(target.user, target.password); // redis-cli reads redis://secret@host this way
    if (query.hasQueryItem("password"))
        target.password = decoded(query.queryItemValue("password", QUrl::FullyEncoded));

    QString database = query.queryItemValue("db");
    if (isSocket) {
        target.socketPath = url.path();
        if (!url.host().isEmpty() || target.socketPath.isEmpty())
            return error(Tr::tr("A socket's URL needs a full path: write it like unix:///run/redis/redis.sock."));
    } else {
        if (url.host().isEmpty())
            return error(Tr::tr("The address has no host: write it like redis://127.0.0.1:6379/0."));
        target.host = url.host();
        target.port = static_cast<quint16>(url.port(Target::usualPort));
        if (const QString path = url.path().section('/', 0, -1, QString::SectionSkipEmpty); !path.isEmpty())
            database = path;
    }
    bool isNumber = true;
    target.database = database.isEmpty() ? 0 : database.toInt(&isNumber);
    if (!isNumber || target.database < 0)
        return error(Tr::tr("The database must be a number: write it like redis://127.0.0.1:6379/0."));
    return target;
}

} // namespace tidemark
