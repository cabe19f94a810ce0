#include "app/cli/commands.h"
#include "app/cli/exit_status.h"
#include "app/cli/metrics_server.h"
#include "app/cli/webhook.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/health/markdown.h"
#include "core/monitor/fleet.h"
#include "core/settings/store.h"

#include <QDateTime>
#include <QEventLoop>
#include <QJsonDocument>
#include <QJsonObject>

namespace tidemark {
namespace {

/// Which servers to watch: those that were named, or all that are saved, as the settings have them now.
class Roster {
public:
    Roster(Console& console, SharedOptions shared, bool takesAllSaved)
        : m_console(console), m_shared(std::move(shared)), m_takesAllSaved(takesAllSaved) {}

    Result<void> name(const Bytes& target) {
        m_shared.target = target;
        return m_shared.connection().transform([this](const SavedConnection& connection) {
            if (connection.target.name.isEmpty())
                m_addresses.push_back(connection);
            else
                m_names.insert(connection.target.name);
        });
    }

    Result<std::vector<SavedConnection>> read() {
        auto saved = SettingsStore().connections();
        if (!saved && (m_takesAllSaved || !m_names.empty()))
            return saved;
        std::vector<SavedConnection> all;
        for (SavedConnection connection : m_addresses) {
            connection.target.readOnly = SettingsStore().isReadOnly(connection.target);
            if (std::ranges::none_of(all, [&](const SavedConnection& other) {
                    return other.target.label() == connection.target.label();
                }))
                all.push_back(connection);
        }
        for (const SavedConnection& connection : saved.value_or(std::vector<SavedConnection>())) {
            if (!m_takesAllSaved && !m_names.contains(connection.target.name))
                continue;
            auto& [known, complete] = m_completed[connection.target.name];
            if (std::exchange(known, connection) != connection)
                complete = completed(connection);
            all.push_back(complete);
        }
        return all;
    }

private:
    /// The environment's password is for servers that a person names, not for all that happen to be saved.
    SavedConnection completed(SavedConnection connection) {
        m_shared.target = connection.target.name.toStdString();
        connection = m_takesAllSaved ? connection : m_shared.connection().value_or(connection);
        connection.target.readOnly = connection.target.readOnly || m_shared.readOnly;
        connection.target = withKeychain(m_console, connection);
        return connection;
    }

    Console& m_console;
    SharedOptions m_shared;
    bool m_takesAllSaved;
    std::vector<SavedConnection> m_addresses;
    std::set<QString> m_names;
    std::map<QString, std::pair<SavedConnection, SavedConnection>>
        m_completed; ///< as saved, and with options and passwords
};

Result<void> checkWatchUsage(const SharedOptions& shared, const WatchOptions& options) {
    if (options.purge && shared.readOnly)
        return error(Tr::tr("A read-only connection cannot purge: leave out --purge or --read-only."));
    const bool isAboutOneServer = !shared.layouts.empty() || shared.withoutTtl || shared.noKeepWords ||
                                  shared.ignoreReplicas || !shared.currents.empty() || shared.ssh || shared.caFile ||
                                  shared.certificateFile || shared.keyFile || shared.fingerprint ||
                                  shared.passwordCommand || shared.passwordFile;
    if (options.targets.empty() && isAboutOneServer)
        return error(Tr::tr("These options are not for every saved server at once: name the servers, or save the "
                            "options with tidemark-cli connections add."));
    return shared.over(Rules()).transform([](const Rules&) {});
}

void printHappening(Console& console, const QString& server, const Happening& happening) {
    const QString time = QDateTime::currentDateTimeUtc().toString(Qt::ISODate);
    const QString message = (happening.text + ' ' + happening.detail).simplified();
    QJsonObject json{{"time", time}, {"server", server}, {"event", happening.id()}, {"message", message}};
    if (happening.kind == Happening::Kind::Purge)
        json["removed_keys"] = static_cast<qint64>(happening.removedKeys);
    console.print(console.wantsJson() ? QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact))
                                      : QStringList{time, server, happening.id(), message}.join("  "));
}

std::vector<ServerState> statesOf(const Fleet& fleet) {
    std::vector<ServerState> states;
    for (const Fleet::Member& member : fleet.members()) {
        const Dashboard& dashboard = member.session->dashboard();
        states.push_back({dashboard.name, dashboard.stale ? nullptr : dashboard.snapshot.picture, dashboard.findings,
                          dashboard.forecast, dashboard.snapshot.unixTime});
    }
    return states;
}

/// Until a signal, or until nobody reads its output.
void runUntilStopped(Console& console, Roster& roster, Fleet& fleet) {
    constexpr int glanceMillis = 100;
    constexpr double rosterInterval = 3;
    QEventLoop loop;
    QTimer tick;
    QStringList told;
    double nextRoster = clockNow() + rosterInterval;
    tick.callOnTimeout([&] {
        if (console.stop().stop_requested() || !Console::isHeard())
            loop.quit();
        if (clockNow() < nextRoster)
            return;
        nextRoster = std::numeric_limits<double>::max(); // the keychain is waited for in a loop of its own
        const auto connections = roster.read().transform([&](const auto& all) { fleet.follow(all); });
        QStringList problems{connections ? QString() : connections.error()};
        for (const Fleet::Member& member : fleet.members())
            problems << member.session->dashboard().notice;
        problems.removeDuplicates();
        for (const QString& problem : std::as_const(problems))
            if (!problem.isEmpty() && !told.contains(problem))
                console.tell(problem);
        told = problems;
        nextRoster = clockNow() + rosterInterval;
    });
    tick.start(glanceMillis);
    loop.exec();
}

} // namespace

int runWatch(Console& console, const SharedOptions& shared, const WatchOptions& options) {
    constexpr double lastAlertSeconds = 2;
    Roster roster(console, shared, options.targets.empty());
    std::optional<MetricsServer::Endpoint> endpoint;
    std::optional<QUrl> url;
    const Bytes hook(trimmed(qgetenv("TIDEMARK_WEBHOOK").toStdString()));
    Result<void> usable = checkWatchUsage(shared, options).and_then([&] {
        return readOption("--metrics", options.metrics, MetricsServer::parseEndpoint, endpoint);
    });
    if (usable && !hook.empty())
        usable = Webhook::parseUrl(QString::fromStdString(hook)).transform([&](const QUrl& parsed) { url = parsed; });
    for (const Bytes& target : options.targets)
        usable = usable.and_then([&] { return roster.name(target); });
    if (!usable)
        return console.fail(usable.error(), exitUsage);
    const auto connections = roster.read();
    if (!connections)
        return console.fail(connections.error(), exitFailed);
    if (connections->empty())
        return console.fail(
            Tr::tr("No connection is saved: name a server, or save one with tidemark-cli connections add."), exitUsage);

    std::optional<MetricsServer> metrics;
    if (endpoint)
        metrics.emplace(*endpoint);
    std::optional<Webhook> webhook;
    if (url)
        webhook.emplace(*url, [&console](const QString& problem) { console.tell(problem); });
    Fleet fleet(
        Attention::Unattended, [&shared](Rules& rules) { rules = shared.over(rules).value(); },
        [&](Session& session) {
            const Dashboard& dashboard = session.dashboard();
            if (options.purge && dashboard.readOnly)
                printHappening(console, dashboard.name,
                               {.text = Tr::tr("It is read-only, so it is watched and not purged.")});
            else if (options.purge)
                session.purgeByItself(options.allDatabases);
        });
    QObject::connect(&fleet, &Fleet::happened, [&](const QString& server, const Happening& happening) {
        printHappening(console, server, happening);
        if (webhook && happening.isAlert())
            webhook->post(Tr::tr("Tidemark, on %1: %2").arg(chatText(server), chatText(happening.text)));
    });
    const auto publish = [&] { metrics->publish(statesOf(fleet)); };
    fleet.follow(*connections);
    if (metrics) {
        QObject::connect(&fleet, &Fleet::changed, publish);
        publish();
    }
    runUntilStopped(console, roster, fleet);
    fleet.follow({});
    waitUntil([&] { return !webhook || webhook->isIdle(); }, clockNow() + lastAlertSeconds, {});
    return exitDone;
}

} // namespace tidemark
