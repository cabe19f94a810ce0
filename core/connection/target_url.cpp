#include "core/connection/target_url.h"

#include "core/base/tr.h"

#include <QDir>
#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>
#include <QUrlQuery>

namespace tidemark {
namespace {

constexpr quint16 usualSentinelPort = 26379;

Bytes decoded(const QString& encoded) {
    return QByteArray::fromPercentEncoding(encoded.toUtf8()).toStdString();
}

QString asUrl(QString text) {
    text = text.trimmed();
    if (text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\''))
        text = text.mid(1, text.size() - 2);
    while (!text.contains("unix:") && !text.startsWith('/') &&
           text.section('?', 0, 0).count('@') > 1) // only the last one ends the login
        text.replace(text.indexOf('@'), 1, "%40");
    if (text.contains("://") || text.startsWith("unix:/"))
        return text;
    if (text.startsWith('/'))
        return "unix://" + QUrl::toPercentEncoding(text, "/");
    if (QHostAddress(text).protocol() == QAbstractSocket::IPv6Protocol)
        return "redis://[" + text + ']';
    return "redis://" + (text.startsWith(':') && !text.contains('@') ? "127.0.0.1" + text : text);
}

/// A list of hosts is not a URL's authority. Takes it out of the text, and leaves one host in its place.
Result<std::vector<Address>> takeSentinels(QString& text) {
    static const QRegularExpression form(R"(^rediss?\+sentinel://(?:[^/?]*@)?([^/?]*))",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(text);
    std::vector<Address> sentinels;
    if (!match.hasMatch())
        return sentinels;
    for (const QString& item : match.captured(1).split(',')) {
        const QUrl one("redis://" + item.trimmed());
        if (!one.isValid() || one.host().isEmpty() || one.port() == 0)
            return error(Tr::tr(
                "The Sentinels cannot be read: write them like redis+sentinel://host:26379,host:26379/service."));
        sentinels.push_back({one.host(), static_cast<quint16>(one.port(usualSentinelPort))});
    }
    text.replace(match.capturedStart(1), match.capturedLength(1), "sentinels");
    return sentinels;
}

void readLogin(const QUrl& url, Target& target) {
    const QUrlQuery query(url);
    const auto item = [&](const char* name) { return decoded(query.queryItemValue(name, QUrl::FullyEncoded)); };
    target.user = decoded(url.userName(QUrl::FullyEncoded));
    target.password = decoded(url.password(QUrl::FullyEncoded));
    if (!target.user.empty() && !url.userInfo(QUrl::FullyEncoded).contains(':'))
        std::swap(target.user, target.password); // redis-cli reads redis://secret@host this way
    if (query.hasQueryItem("password"))
        target.password = item("password");
    target.sentinelUser = item("sentinel_user");
    target.sentinelPassword = item("sentinel_password");
}

/// Returns the part of the path that is left for the database.
Result<QString> readPlace(const QUrl& url, Target& target) {
    if (url.scheme().endsWith("unix")) {
        target.socketPath = url.path();
        if (!url.host().isEmpty() || !target.socketPath.startsWith('/'))
            return error(Tr::tr("A socket's URL needs a full path: write it like unix:///run/redis/redis.sock."));
        return QString();
    }
    QStringList path = url.path().split('/', Qt::SkipEmptyParts);
    if (url.host().isEmpty())
        return error(Tr::tr("The address has no host: write it like redis://127.0.0.1:6379/0."));
    if (target.sentinels.empty()) {
        target.host = url.host();
        target.port = static_cast<quint16>(url.port(Target::usualPort));
    } else if (path.empty()) {
        return error(Tr::tr("The URL names no service: write it like redis+sentinel://host:26379/service."));
    } else {
        target.service = path.takeFirst();
    }
    return path.join('/');
}

} // namespace

Result<Target> parseTarget(const QString& text) {
    if (text.trimmed().isEmpty())
        return error(Tr::tr("The address is empty: give host:port or a URL such as redis://127.0.0.1:6379/0."));
    QString whole = asUrl(text);
    const auto sentinels = takeSentinels(whole);
    if (!sentinels)
        return error(sentinels.error());
    const QUrl url(whole);
    // An unescaped / ? or # in a password ends the authority early, and part of it would be dialled as the host.
    const bool strayAt =
        (!url.scheme().endsWith("unix") && url.path().contains('@')) || url.query().contains('@') || url.hasFragment();
    if (text.contains('@') && (!url.isValid() || strayAt))
        return error(
            Tr::tr("The URL cannot be read: check its port, and write / ? # @ in a password as %2F %3F %23 %40."));
    if (!url.isValid() || url.port() == 0 || strayAt)
        return error(Tr::tr("The address cannot be read: give host:port, with a port from 1 to 65535, or a URL such "
                            "as redis://127.0.0.1:6379/0."));
    if (!QStringList{"redis", "rediss", "unix", "redis+unix", "redis+sentinel", "rediss+sentinel"}.contains(
            url.scheme()))
        return error(Tr::tr("That kind of URL is not a Redis address: start it with redis://, rediss://, unix:// or "
                            "redis+sentinel://."));

    Target target{.tls = {.enabled = url.scheme().startsWith("rediss")}, .sentinels = *sentinels};
    readLogin(url, target);
    const auto rest = readPlace(url, target);
    if (!rest)
        return error(rest.error());
    QStringList named{*rest};
    for (const auto& [name, value] : QUrlQuery(url).queryItems())
        if (QStringList{"db", "database", "dbindex"}.contains(name, Qt::CaseInsensitive))
            named << value;
    named.removeAll(QString());
    named.removeDuplicates();
    if (named.size() > 1)
        return error(Tr::tr("The address names two databases: leave one out."));
    bool isNumber = true;
    target.database = named.empty() ? 0 : named.front().toInt(&isNumber);
    if (!isNumber || target.database < 0)
        return error(Tr::tr("The database must be a number: write it like redis://127.0.0.1:6379/0."));
    return target;
}

Result<Target> withRoute(Target target, const Route& route) {
    if (const QString host = route.sshHost.trimmed(); !host.isEmpty()) {
        if (host.startsWith('-') || host.contains(QRegularExpression(R"(\s)")))
            return error(
                Tr::tr("The SSH host takes no options: give host or user@host, and put the rest in ~/.ssh/config."));
        target.sshHost = host;
    }
    for (const auto& [typed, into] : {std::pair{route.caFile, &target.tls.caFile},
                                      {route.certificateFile, &target.tls.certificateFile},
                                      {route.keyFile, &target.tls.keyFile}}) {
        const QString path = typed.trimmed();
        if (path.isEmpty())
            continue;
        *into = QFileInfo(path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path).absoluteFilePath();
        target.tls.enabled = true;
    }
    if (!route.fingerprint.trimmed().isEmpty()) {
        // As openssl prints it: "sha256 Fingerprint=AB:CD:…".
        target.tls.fingerprint =
            route.fingerprint.section('=', -1).toLower().remove(QRegularExpression(R"(^\s*sha256|[:\s])"));
        if (!target.tls.fingerprint.contains(QRegularExpression("^[0-9a-f]{64}$")))
            return error(Tr::tr("The fingerprint is not a SHA-256 one: give its 64 hex digits."));
        target.tls.enabled = true;
    }
    if (!target.tls.keyFile.isEmpty() && target.tls.certificateFile.isEmpty())
        return error(Tr::tr("A client key needs its certificate: give both."));
    if (target.tls.enabled && !target.socketPath.isEmpty())
        return error(Tr::tr("A Unix socket does not use TLS: give a host and port, or leave the TLS settings out."));
    return target;
}

} // namespace tidemark
