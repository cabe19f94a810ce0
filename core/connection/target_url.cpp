#include "core/connection/target_url.h"

#include "core/base/tr.h"
#include "core/connection/address_options.h"

#include <QDir>
#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>
#include <QUrlQuery>

namespace tidemark {
namespace {

using Part = AddressOptions::Part;

constexpr quint16 usualSentinelPort = 26379;

Bytes decoded(const QString& encoded) {
    return QByteArray::fromPercentEncoding(encoded.toUtf8()).toStdString();
}

QString unquoted(const QString& text) {
    const bool quoted = text.size() > 1 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
    return quoted ? text.mid(1, text.size() - 2) : text;
}

/// Puts one of our four schemes in place of another client's word for it.
QString withOwnScheme(QString text) {
    static const QRegularExpression scheme("^[a-z+-]+(?=:/)", QRegularExpression::CaseInsensitiveOption);
    static const std::map<QString, QString> synonyms{{"tcp", "redis"},        {"tls", "rediss"},
                                                     {"redis+ssl", "rediss"}, {"redis+tls", "rediss"},
                                                     {"redis+unix", "unix"},  {"redis+socket", "unix"}};
    const QString typed = scheme.match(text).captured();
    const QString word = typed.toLower().replace("valkey", "redis").replace('-', '+');
    return typed.isEmpty() ? text : text.replace(0, typed.size(), synonyms.contains(word) ? synonyms.at(word) : word);
}

QString asUrl(QString text) {
    if (text.contains("://"))
        text = withOwnScheme(text);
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

std::optional<Address> addressIn(const QString& text, quint16 usualPort) {
    const QUrl url("redis://" + text.trimmed());
    if (!url.isValid() || url.host().isEmpty() || url.port() == 0)
        return std::nullopt;
    return Address{url.host(), static_cast<quint16>(url.port(usualPort))};
}

QString unreadableAddress() {
    return Tr::tr("The address cannot be read: give host:port, with a port from 1 to 65535, or a URL such as "
                  "redis://127.0.0.1:6379/0.");
}

QString noTlsOnASocket() {
    return Tr::tr("A Unix socket does not use TLS: give a host and port, or leave the TLS settings out.");
}

void addOptions(const QStringList& items, Bytes (*decode)(const QString&), AddressOptions& options) {
    for (const QString& item : items)
        options.add(QString::fromStdString(decode(item.section('=', 0, 0))),
                    item.contains('=') ? std::optional(decode(item.section('=', 1))) : std::nullopt);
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
        const auto address = addressIn(item, usualSentinelPort);
        if (!address)
            return error(Tr::tr(
                "The Sentinels cannot be read: write them like redis+sentinel://host:26379,host:26379/service."));
        sentinels.push_back(*address);
    }
    text.replace(match.capturedStart(1), match.capturedLength(1), "sentinels");
    return sentinels;
}

void readLogin(const QUrl& url, AddressOptions& options) {
    // redis-cli reads redis://secret@host as a password.
    const bool lone = !url.userInfo(QUrl::FullyEncoded).contains(':') && !options.has(Part::Password);
    options.set(lone ? Part::Password : Part::User, decoded(url.userName(QUrl::FullyEncoded)));
    options.set(Part::Password, decoded(url.password(QUrl::FullyEncoded)));
}

/// [/service][/database[/namespace]]. Rails' namespace only begins its keys' names, which a layout says.
void readPath(const QUrl& url, bool hasSentinels, AddressOptions& options) {
    static const QRegularExpression number(R"(^\d+$)");
    QStringList path = url.path().split('/', Qt::SkipEmptyParts);
    options.set(Part::Service, url.fragment(QUrl::FullyDecoded).toStdString()); // as Lettuce writes it
    if (hasSentinels && !path.empty() && !(options.has(Part::Service) && path.front().contains(number)))
        options.set(Part::Service, path.takeFirst().toStdString());
    options.set(Part::Database, path.value(0).toStdString());
    if (path.value(1).contains(number))
        options.set(Part::Database, path[1].toStdString());
}

Result<Target> parseUrl(const QString& text) {
    QString whole = asUrl(text);
    const auto sentinels = takeSentinels(whole);
    if (!sentinels)
        return error(sentinels.error());
    const QUrl url(whole);
    const bool isSocket = url.scheme() == "unix";
    // An unescaped / ? or # in a password ends the authority early, and part of it would be dialled as the host.
    const bool strayAt = (!isSocket && url.path().contains('@')) || url.query().contains('@') ||
                         (url.hasFragment() && (sentinels->empty() || url.fragment().contains('@') ||
                                                url.query().contains("pass", Qt::CaseInsensitive)));
    if (text.contains('@') && (!url.isValid() || strayAt))
        return error(
            Tr::tr("The URL cannot be read: check its port, and write / ? # @ in a password as %2F %3F %23 %40."));
    if (!url.isValid() || url.port() == 0 || strayAt)
        return error(unreadableAddress());
    if (!QStringList{"redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel"}.contains(url.scheme()))
        return error(Tr::tr("That kind of URL is not a Redis address: start it with redis://, rediss://, unix:// or "
                            "redis+sentinel://."));

    AddressOptions options;
    addOptions(url.query(QUrl::FullyEncoded).split('&', Qt::SkipEmptyParts), decoded, options);
    readLogin(url, options);
    if (url.scheme().startsWith("rediss"))
        options.set(Part::Tls, "true");
    if (isSocket) {
        if (!url.host().isEmpty() || !url.path().startsWith('/'))
            return error(Tr::tr("A socket's URL needs a full path: write it like unix:///run/redis/redis.sock."));
        const auto target = options.appliedTo({.socketPath = url.path()});
        return target && target->tls.enabled ? error(noTlsOnASocket()) : target;
    }
    if (url.host().isEmpty())
        return error(Tr::tr("The address has no host: write it like redis://127.0.0.1:6379/0."));
    readPath(url, !sentinels->empty(), options);
    return options.appliedTo(sentinels->empty()
                                 ? Target{.host = url.host(), .port = static_cast<quint16>(url.port(Target::usualPort))}
                                 : Target{.sentinels = *sentinels});
}

bool isConnectionString(const QString& text) {
    static const QRegularExpression form(R"(^(\[[^\]]+\]|[\w.-]+)(:\d+)?\s*,[^@]*=)");
    static const QRegularExpression login(R"(,\s*(password|user)\s*=)", QRegularExpression::CaseInsensitiveOption);
    return text.contains(form) && (!text.contains('@') || text.contains(login)); // not user:pass,word=@host
}

/// StackExchange.Redis's form, which Azure shows: hosts and then options, between commas, with nothing escaped.
Result<Target> parseConnectionString(const QString& text) {
    constexpr quint16 usualTlsPort = 6380;
    const QStringList items = text.split(',', Qt::SkipEmptyParts);
    const auto firstOption = std::ranges::find_if(items, [](const QString& item) { return item.contains('='); });
    AddressOptions options;
    addOptions({firstOption, items.end()}, [](const QString& part) { return part.trimmed().toStdString(); }, options);
    const bool bySentinel = options.has(Part::Service);
    std::vector<Address> hosts;
    for (const QString& item : QStringList(items.begin(), firstOption)) {
        const auto address = addressIn(item, bySentinel ? usualSentinelPort : 0);
        if (!address)
            return error(unreadableAddress());
        hosts.push_back(*address);
    }
    if (bySentinel)
        return options.appliedTo({.sentinels = hosts});
    if (hosts.size() != 1)
        return error(Tr::tr("The address names several servers: give only the primary, or any one node of a cluster."));
    auto target = options.appliedTo({.host = hosts.front().host, .port = hosts.front().port});
    if (target && target->port == 0)
        target->port = target->tls.enabled ? usualTlsPort : Target::usualPort;
    return target;
}

} // namespace

Result<Target> parseTarget(const QString& text) {
    if (text.trimmed().isEmpty())
        return error(Tr::tr("The address is empty: give host:port or a URL such as redis://127.0.0.1:6379/0."));
    const QString bare = unquoted(text.trimmed());
    return isConnectionString(bare) ? parseConnectionString(bare) : parseUrl(bare);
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
        return error(noTlsOnASocket());
    return target;
}

} // namespace tidemark
