#include "core/health/fixes.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/sizing/new_limit.h"

#include <cmath>

namespace tidemark {
namespace {

/// The shell gives back these very bytes, and nothing in it can act on a terminal.
QString shellWord(BytesView text) {
    const QByteArray bytes = QByteArrayView(text).toByteArray();
    if (const Bytes rest = QByteArray(bytes).replace('\\', "").replace('"', "").toStdString();
        printable(rest).toStdString() != rest)
        return "$'" + bytes.toPercentEncoding().replace('%', "\\x") + '\'';
    return '\'' + QString::fromUtf8(bytes).replace('\'', R"('\'')") + '\'';
}

/// Nothing if the value is empty.
QString option(const char* name, BytesView value) {
    return value.empty() ? QString() : QString(" %1 %2").arg(name, shellWord(value));
}

QString targetWords(const Target& target) {
    if (!target.name.isEmpty())
        return shellWord(target.name.toStdString());
    QString url = target.url();
    const auto encoded = [](const Bytes& user) { return QString(QByteArray::fromStdString(user).toPercentEncoding()); };
    if (!target.user.empty())
        url.insert(url.indexOf("//") + 2, encoded(target.user) + ":@");
    if (!target.sentinelUser.empty() && !target.sentinels.empty())
        url += "?sentinel_user=" + encoded(target.sentinelUser);
    QString words = shellWord(url.toStdString());
    for (const auto& [name, value] : {std::pair{"--ssh", target.sshHost},
                                      {"--cacert", target.tls.caFile},
                                      {"--cert", target.tls.certificateFile},
                                      {"--key", target.tls.keyFile},
                                      {"--fingerprint", target.tls.fingerprint},
                                      {"--password-command", target.passwordCommand},
                                      {"--password-file", target.passwordFile}})
        words += option(name, value.toStdString());
    return words;
}

/// Rules that were given as options are saved nowhere, and a purge without them would delete what they keep.
QString ruleWords(const Rules& rules, bool allDatabases) {
    QString words = allDatabases ? " --all-databases" : "";
    for (const Layout& layout : rules.scheme.layouts)
        words += rules.accepted || !allDatabases ? option("--layout", layout.text()) : QString();
    for (const Bytes& glob : rules.scheme.keepGlobs)
        words += option("--keep", glob);
    for (const auto& [name, versions] : {std::pair{"--current", &rules.current}, {"--pin", &rules.pinned}})
        for (const Bytes& version : *versions)
            words += option(name, version);
    words += option("--current-key", rules.scheme.pointerKey());
    if (rules.keepPrevious > 0)
        words += QString(" --keep-previous %1").arg(rules.keepPrevious);
    if (rules.quietSeconds != Rules().quietSeconds)
        words += QString(" --quiet-for %1s").arg(std::ceil(rules.quietSeconds), 0, 'f', 0);
    if (!rules.scheme.layouts.empty() && std::ranges::all_of(rules.scheme.layouts, [&](const Layout& layout) {
            return rules.cacheWithoutTtl.contains(layout.text());
        }))
        words += " --without-ttl";
    if (!rules.scheme.keepWords)
        words += " --no-keep-words";
    return rules.ignoreReplicas ? words + " --ignore-replicas" : words;
}

/// A layout that is only proposed is saved nowhere, so each database with one needs a command of its own.
QString purgeCommand(const Picture& picture) {
    const bool elsewhere = picture.plan.reachesBeyond(picture.keyspace.database);
    if (!elsewhere || picture.plan.hold != Plan::Hold::Acceptance)
        return "tidemark-cli purge " + targetWords(picture.server.target) + ruleWords(picture.rules, elsewhere);
    QStringList commands;
    for (const DatabaseLoad& database : picture.databases)
        if (database.picture && !database.picture->plan.doomed.empty())
            commands << "tidemark-cli purge " + targetWords(picture.server.target.inDatabase(database.number)) +
                            ruleWords(database.picture->rules, false);
    return commands.join(" &&\n");
}

/// It shows its plan and asks. Whether the keys are cache is for a person to say.
QString sweepCommand(const Order& order, const Picture& picture) {
    const int database = order.database.value_or(picture.keyspace.database);
    Rules rules = picture.of(database).rules;
    rules.cacheWithoutTtl.clear();
    rules.scheme.layouts.resize(rules.accepted ? rules.scheme.layouts.size() : 0, Layout::usual());
    QString words = "tidemark-cli sweep " + targetWords(picture.server.target.inDatabase(database)) +
                    option("--match", order.sweep.glob) +
                    QString(" --unused-for %1h").arg(std::llround(order.sweep.unusedFor / 3600)) +
                    ruleWords(rules, false);
    for (const Bytes& glob : order.sweep.except)
        words += option("--except", glob);
    return words;
}

/// The lowest limit at which every node is under the red line through the next deploy.
double limitNeeded(const Picture& picture, const std::optional<Forecast>& forecast, bool afterPurge) {
    double used = 0;
    for (const NodeLoad& node : picture.memory.nodes)
        used = std::max(used, node.used - (afterPurge ? node.deadBytes : 0));
    return std::max(used / picture.memory.redLine, used + (forecast ? forecast->needed : 0));
}

/// Nothing where the limit is not the server's own to change, or the host has no room for it.
QString raiseTo(double least, const Picture& picture) {
    constexpr double mostOfHost = 0.8;
    const std::int64_t limit = customarySize(least);
    const auto fits = [&](const ServerInfo& node) {
        return node.maxMemory && node.maxMemory < limit && node.hostMemory &&
               static_cast<double>(limit) < static_cast<double>(*node.hostMemory) * mostOfHost;
    };
    if (objectionToLimit(picture.server.primaries, limit) || !std::ranges::all_of(picture.server.primaries, fits))
        return {};
    return "tidemark-cli size " + targetWords(picture.server.target) + " --apply --to " + confSizeText(limit);
}

QString makeRoom(const QString& purge, const Picture& picture, const std::optional<Forecast>& forecast) {
    constexpr double headroom = SizingInput::usualHeadroom;
    const auto limit = static_cast<double>(limitPerNode(picture).value_or(0));
    QString raise = picture.rules.limit
                        ? QString()
                        : raiseTo(std::max(limit + 1, limitNeeded(picture, forecast, false) * headroom), picture);
    if (picture.plan.doomed.empty())
        return raise;
    if (raise.isEmpty())
        return purge;
    // The alternative is a comment, so that pasting all of it does one thing.
    return limitNeeded(picture, forecast, true) < limit ? purge + '\n' + Tr::tr("# Or raise the limit: %1").arg(raise)
                                                        : raise + " &&\n" + purge;
}

} // namespace

QString fixFor(const Finding& finding, const Picture& picture, const std::optional<Forecast>& forecast) {
    const BytesView id = finding.id;
    if (picture.server.info.isReplica || picture.server.gap) // the cure is on another node
        return {};
    if (id == "dead_generations")
        return purgeCommand(picture);
    if (id == "cold_generations")
        return "tidemark-cli purge " + targetWords(picture.server.target) + ruleWords(picture.rules, false) +
               option("--all-but", finding.version);
    if (id == "held_by_few_keys" && finding.remedy == Remedy::Sweep)
        return sweepCommand(finding.order, picture);
    if ((id == "writes_refused" || id == "over_red_line" || id == "deploy_wont_fit") &&
        finding.severity > Severity::Info)
        return makeRoom(purgeCommand(picture), picture, forecast);
    if (id == "eviction_churn")
        return raiseTo(2 * static_cast<double>(picture.server.primaries.front().maxMemory.value_or(0)), picture);
    if (id == "limit_above_maxmemory")
        return raiseTo(static_cast<double>(*picture.rules.limit), picture);
    return {};
}

} // namespace tidemark
