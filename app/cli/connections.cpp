#include "app/cli/commands.h"
#include "app/cli/exit_status.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/connection/target_url.h"
#include "core/settings/keychain.h"
#include "core/settings/rules_json.h"
#include "core/settings/store.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace tidemark {
namespace {

template <typename T>
T orFail(const Result<T>& result) {
    if (!result)
        throw Failure(result.error());
    return *result;
}

std::optional<SavedConnection> savedAs(const QString& name) {
    for (const SavedConnection& connection : orFail(SettingsStore().connections()))
        if (connection.target.name == name)
            return connection;
    return std::nullopt;
}

QString passwordSourceText(const SavedConnection& connection) {
    if (!connection.target.passwordFile.isEmpty())
        return printable(connection.target.passwordFile.toStdString());
    if (!connection.target.passwordCommand.isEmpty())
        return Tr::tr("a command");
    return connection.inKeychain ? Tr::tr("the keychain") : "–";
}

QString protectionsText(const Rules& rules, const Target& target) {
    QStringList parts;
    for (const auto& [caption, names] :
         {std::pair{Tr::tr("current %1"), std::vector(rules.current.begin(), rules.current.end())},
          {Tr::tr("pins %1"), {rules.pinned.begin(), rules.pinned.end()}},
          {Tr::tr("keeps %1"), rules.scheme.keepGlobs}})
        if (!names.empty())
            parts << caption.arg(printableList(names, 3));
    if (rules.keepPrevious > 0)
        parts << Tr::tr("keeps %1 previous").arg(rules.keepPrevious);
    if (rules.quietSeconds != Rules().quietSeconds)
        parts << Tr::tr("quiet for %1").arg(durationText(rules.quietSeconds));
    if (!rules.cacheWithoutTtl.empty())
        parts << Tr::tr("no TTL needed");
    if (target.readOnly)
        parts << Tr::tr("read-only");
    return parts.join("; ");
}

int showConnections(Console& console, const std::vector<SavedConnection>& connections, const QString& news = {}) {
    QJsonArray entries;
    QList<QStringList> rows{
        {Tr::tr("Name"), Tr::tr("Address"), Tr::tr("Password from"), Tr::tr("Layouts"), Tr::tr("Rules")}};
    for (const SavedConnection& connection : connections) {
        const Rules rules = orFail(SettingsStore().load(connection.target));
        QJsonObject entry = toJson(connection);
        entry.remove("password_command"); // which may have a secret in it
        entry["name"] = connection.target.name;
        entry["rules"] = toJson(rules);
        entries.append(entry);
        rows.push_back({connection.target.label(), connection.target.route(), passwordSourceText(connection),
                        rules.accepted ? rules.scheme.layoutsText() : Tr::tr("none accepted"),
                        protectionsText(rules, connection.target)});
    }
    if (console.wantsJson())
        console.print(QJsonObject{{"connections", entries}});
    else
        console.print((news + '\n' + (connections.empty() ? QString() : tableText(rows, u"lllll"))).trimmed());
    return exitDone;
}

/// On top of what is saved under the name, unless that is to be replaced.
Result<SavedConnection> connectionFrom(const SharedOptions& shared, const ConnectionOptions& options,
                                       const QString& name) {
    const auto saved = options.replace ? std::nullopt : savedAs(name);
    if (!shared.target && !saved)
        return error(options.replace ? Tr::tr("--replace drops the address too: give one after the name.")
                                     : Tr::tr("No connection is saved as %1: give its address after the name.")
                                           .arg(printable(name.toStdString())));
    const auto parsed = shared.target ? parseTarget(QString::fromStdString(*shared.target)) : saved->target;
    if (!parsed)
        return error(parsed.error());
    if (parsed->hasPassword())
        return error(Tr::tr("Passwords are never saved in the settings. Take it out of the address, and give "
                            "--password-file or --password-command."));
    SavedConnection connection = saved.value_or(SavedConnection{*parsed});
    Target before = connection.target;
    if (!parsed->user.empty())
        connection.target.user = parsed->user;
    const auto target = shared.routed(connection.target);
    if (!target)
        return error(target.error());
    Target typed = *parsed;
    typed.tls.enabled = typed.tls.enabled || before.tls.enabled;
    if (!before.name.isEmpty() && (typed.url() != before.url() || target->sshHost != before.sshHost))
        return error(
            Tr::tr("%1 is saved for %2: add --replace to point it elsewhere.").arg(before.label(), before.route()));
    if (shared.passwordFile && !QFileInfo(target->passwordFile).isFile())
        return error(Tr::tr("--password-file: %1 is not a file.").arg(printable(target->passwordFile.toStdString())));
    connection.target = *target;
    connection.target.name = name;
    connection.inBackground = connection.inBackground && !options.noBackground;
    return connection;
}

} // namespace

int listConnections(Console& console) {
    const std::vector<SavedConnection> all = orFail(SettingsStore().connections());
    return showConnections(
        console, all,
        all.empty() ? Tr::tr("No connection is saved. Add one with: tidemark-cli connections add NAME ADDRESS")
                    : QString());
}

int addConnection(Console& console, const SharedOptions& shared, const ConnectionOptions& options) {
    const QString name = QString::fromStdString(*options.name).simplified();
    if (name.isEmpty())
        return console.fail(emptyValueText("NAME"), exitUsage);
    if (name.contains(QRegularExpression(R"(://|@|^/|:\d+$)"))) // it would take the place of that address
        return console.fail(
            Tr::tr(
                "The name looks like an address. Give the name first, as in: connections add production 10.0.0.5:6379"),
            exitUsage);
    const auto connection =
        shared.over(Rules()).and_then([&](const Rules&) { return connectionFrom(shared, options, name); });
    if (!connection)
        return console.fail(connection.error(), exitUsage);
    const SettingsStore store;
    const auto stored = store.save(*connection).and_then([&] {
        return store.editOwn(connection->target,
                             [&](Rules& rules) { rules = shared.over(options.replace ? Rules() : rules).value(); });
    });
    return stored ? showConnections(console, {*connection}, Tr::tr("Saved."))
                  : console.fail(stored.error(), exitFailed);
}

int removeConnection(Console& console, const ConnectionOptions& options) {
    const auto connection = savedAs(QString::fromStdString(*options.name).simplified());
    if (!connection)
        return console.fail(
            Tr::tr("No connection is saved as %1: see tidemark-cli connections list.").arg(printable(*options.name)),
            exitUsage);
    if (const auto forgotten = SettingsStore().forget(connection->target.name); !forgotten)
        return console.fail(forgotten.error(), exitFailed);
    if (connection->inKeychain) {
        erasePasswords(connection->target);
        std::ignore = withKeychain(console, *connection); // the keychain works in turn, so this waits for that
    }
    return showConnections(console, {}, Tr::tr("Removed. Adding that name again brings back its rules and history."));
}

} // namespace tidemark
