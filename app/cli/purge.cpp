#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/base/tr.h"
#include "core/health/findings.h"
#include "core/layout/pattern.h"
#include "core/model/wording.h"
#include "core/monitor/looking.h"
#include "core/purge/waiting.h"

#include <ranges>

namespace tidemark {
namespace {

Result<Order> sweepFrom(const PurgeOptions& options) {
    Order order{
        .kind = Order::Kind::Sweep,
        .sweep = {.glob = Bytes(trimmed(*options.match)), .except = options.except, .withoutTtl = options.withoutTtl}};
    if (order.sweep.glob.empty() || std::ranges::any_of(options.except, &Bytes::empty))
        return error(emptyValueText(order.sweep.glob.empty() ? "--match" : "--except"));
    return readOption("--unused-for", options.unusedFor, parseUnusedFor, order.sweep.unusedFor).transform([&] {
        return order;
    });
}

Result<Order> orderFrom(const PurgeOptions& options) {
    if (options.match)
        return sweepFrom(options);
    if (options.allBut)
        return versionsFrom("--all-but", {*options.allBut}).transform([&](const auto& names) {
            return Order{Order::Kind::AllBut, names,
                         versionsFrom("--current", options.currents)->contains(*names.begin())};
        });
    return versionsFrom("--force", options.force).transform([](auto versions) {
        return Order{versions.empty() ? Order::Kind::Dead : Order::Kind::Force, std::move(versions)};
    });
}

std::optional<QString> usageProblem(const Subject& subject, const PurgeOptions& options) {
    if (!subject.rules.accepted && !options.allDatabases && !options.match)
        return Tr::tr("A purge needs a layout: give one, as in --layout '%1', or accept one in the window. "
                      "tidemark-cli layouts proposes some.")
            .arg(printable(Layout::usualText));
    if (!options.dryRun && subject.target.readOnly)
        return Tr::tr("A read-only connection cannot purge: add --dry-run. If this address is saved as read-only, that "
                      "holds here too.");
    if (!options.dryRun && !options.yes && !Console::canAsk())
        return Tr::tr("There is no terminal to ask on: add --yes to purge, or --dry-run to see the plan.");
    return std::nullopt;
}

QString planText(const Plan& plan, bool sweeps) {
    constexpr std::size_t mostRows = 50;
    if (plan.doomed.empty())
        return plan.heldBack.empty() ? Tr::tr("Nothing to remove.")
                                     : Tr::tr("Nothing goes until you say whether the keys with no TTL are cache.");
    QList<QStringList> rows{sweeps ? sweepHeadings() : planHeadings()};
    const std::vector<PatternLoad> patterns = plan.patterns();
    const std::size_t count = sweeps ? patterns.size() : plan.doomed.size();
    for (std::size_t i = 0; i < std::min(count, mostRows); ++i)
        rows.push_back(sweeps ? sweepRow(patterns[i]) : planRow(plan.doomed[i]));
    for (QStringList& row : rows)
        row.front().prepend("  ");
    const QString more =
        count > mostRows ? '\n' + Tr::tr("  and %1 more; --json has them all").arg(count - mostRows) : QString();
    const auto bytes = plan.bytes();
    return (bytes ? Tr::tr("To remove: %1, which frees about %2").arg(keysText(plan.keys()), sizeText(*bytes))
                  : Tr::tr("To remove: %1").arg(keysText(plan.keys()))) +
           '\n' + tableText(rows, sweeps ? u"lrrlr" : u"llrrlrll") + more;
}

QString sparedText(const std::vector<Spared>& spared) {
    constexpr qsizetype mostRows = 30;
    QList<QStringList> rows;
    const bool spans = std::ranges::any_of(
        spared, [&](const Spared& other) { return other.id.family.database != spared.front().id.family.database; });
    for (const Spared& generation : spared)
        if (rows.size() < mostRows)
            rows.push_back(
                {"  " + (spans ? Tr::tr("%1 %2 (db %3)")
                                     .arg(printable(generation.familyName), versionText(generation.id.version),
                                          QString::number(generation.id.family.database))
                               : generation.name),
                 stateText(generation.state).toLower(), generation.reason});
    const QString more =
        std::ssize(spared) > mostRows ? '\n' + Tr::tr("  and %1 more").arg(std::ssize(spared) - mostRows) : QString();
    return spared.empty() ? QString() : Tr::tr("Spared:") + '\n' + tableText(rows, u"lll") + more;
}

QJsonObject plannedJson(const Generation& generation) {
    QJsonObject json = idJson(generation.id, generation.familyName);
    json["keys"] = whole(generation.removable.keys);
    json["idle_seconds"] = whole(generation.verdict.idle);
    json["replaced_by"] = generation.verdict.successor ? printable(*generation.verdict.successor) : QJsonValue();
    json["keys_without_ttl"] = whole(generation.measure.withoutTtl);
    json["patterns"] = arrayOf(commonestPatterns(*generation.measure.names, generation.id.version), printable);
    return json;
}

QJsonArray plannedSweepJson(const Plan& plan, const Bytes& glob, int database) {
    QJsonObject json = idJson({discreetName(glob), {.database = database}}, Report::sweepMark);
    json["keys"] = whole(plan.keys());
    json["patterns"] = arrayOf(plan.patterns(), [](const PatternLoad& load) { return printable(load.pattern); });
    return plan.doomed.empty() ? QJsonArray() : QJsonArray{json};
}

QJsonObject purgedJson(const Report::Purged& purged) {
    QJsonObject json = idJson(purged.id, purged.familyName);
    json["keys"] = static_cast<qint64>(purged.keys);
    return json;
}

QJsonObject sparedJson(const Spared& spared) {
    QJsonObject json = idJson(spared.id, spared.familyName);
    json["state"] = stateId(spared.state);
    json["reason"] = spared.reason;
    return json;
}

QJsonObject reportJson(const Report& report, const std::optional<Plan>& dryRun) {
    return {{"complete", report.end == Report::End::Done},
            {"dry_run", dryRun.has_value()},
            {"error", report.why.isEmpty() ? QJsonValue() : report.why},
            {"removed_keys", static_cast<qint64>(report.removedKeys())},
            {"expected_bytes", whole(dryRun ? dryRun->bytes() : report.expectedBytes())},
            {"used_before_bytes", whole(report.usedBefore)},
            {"used_after_bytes", whole(report.usedAfter)},
            {"still_freeing", report.isStillFreeing},
            {"seconds", report.seconds},
            {"kept_keys", static_cast<qint64>(report.keptKeys)},
            {"unanswered_keys", static_cast<qint64>(report.unansweredKeys)},
            {"purged", dryRun ? arrayOf(dryRun->doomed, plannedJson) : arrayOf(report.purged, purgedJson)},
            {"spared", arrayOf(report.spared, sparedJson)}};
}

/// Things that a person should know about the check, although they stop nothing.
QStringList cautionsAbout(const Picture& picture, const Order& order) {
    QStringList cautions;
    for (const Finding& finding : findingsOf(picture, std::nullopt))
        if (QStringList{"unknown_current", "stale_current", "no_generations", "version_shape", "empty_database"}
                .contains(finding.id))
            // Only the idle check keeps what a wrong name leaves out, so only then is the detail true.
            cautions << (order.kind != Order::Kind::Dead && QString(finding.id).endsWith("_current")
                             ? finding.title
                             : finding.message());
    std::set<Bytes> named = order.names;
    named.insert(picture.rules.pinned.begin(), picture.rules.pinned.end());
    for (const Bytes& version : picture.withoutKeys(named))
        if (!picture.generations.empty())
            cautions << Tr::tr("%1 has no keys. Versions seen: %2.")
                            .arg(printable(version), printableList(picture.versions()));
    return cautions;
}

void printReport(Console& console, const Subject& subject, const Order& order, const Report& report,
                 const std::optional<Plan>& dryRun) {
    const bool failed = report.end == Report::End::Failed || report.end == Report::End::Refused;
    QStringList lines;
    if (dryRun)
        lines << planText(*dryRun, report.isSweep());
    else if (!failed || !report.purged.empty())
        lines << report.title() << report.detail();
    if (dryRun)
        lines << report.detail();
    lines << sparedText(report.spared);
    if (report.keptKeys > 0 && (dryRun || !report.purged.empty() || report.isSweep()))
        lines << (report.isSweep() ? Tr::tr("Kept, because they are not cache or are protected: %1.")
                                   : Tr::tr("Kept, because they are not cache: %1."))
                     .arg(keysText(static_cast<double>(report.keptKeys)));
    if (dryRun)
        lines << Tr::tr("This was a dry run: nothing was deleted.");
    if (const PurgeLog log = report.purged.empty() ? PurgeLog() : subject.purgeLog(console); log.entries.size() > 1)
        lines << log.totalText();
    lines.removeAll(QString());
    QJsonObject json = console.wantsJson() ? reportJson(report, dryRun) : QJsonObject();
    if (dryRun && report.isSweep())
        json["purged"] = plannedSweepJson(*dryRun, order.sweep.glob, subject.target.database);
    if (console.wantsJson())
        console.print(json);
    else if (!lines.empty())
        console.print(lines.join('\n'));
    if (!report.why.isEmpty())
        console.tell(report.why);
}

QString howToAnswer(const Subject& subject, const PurgeOptions& options) {
    QString text = Tr::tr("They stay. Only if your application can rebuild them, add --without-ttl.");
    if ((subject.rules.scheme.layouts.size() > 1 && !options.match) || options.allDatabases)
        text +=
            ' ' + Tr::tr("It answers for every layout in the address's database, so give only the one it is true of.");
    return text;
}

/// Those with an accepted layout, the address's first.
std::vector<int> databasesToPurge(Console& console, const Subject& subject, const PurgeOptions& options) {
    std::vector<int> databases{subject.target.database};
    if (options.allDatabases)
        databases.append_range(Server(subject.target, console.stop()).otherDatabases());
    std::erase_if(databases,
                  [&](int database) { return !subject.shelf->require(database).accepted && !options.match; });
    return databases;
}

} // namespace

int runPurge(Console& console, const Subject& subject, const PurgeOptions& options) {
    const auto order = orderFrom(options);
    std::optional<double> wait;
    if (const auto read =
            order.and_then([&](auto&&) { return readOption("--wait", options.wait, parseDuration, wait); });
        !read)
        return console.fail(read.error(), exitUsage);
    if (const auto problem = usageProblem(subject, options))
        return console.fail(*problem, exitUsage);

    std::optional<Plan> dryRun;
    const bool sweeps = order->kind == Order::Kind::Sweep;
    bool cautioned = sweeps;
    bool declined = false;
    const auto approve = [&](const Check& check) {
        // A name that one database lacks may be meant for another.
        if (!std::exchange(cautioned, true) && !options.allDatabases)
            for (const QString& caution : cautionsAbout(check.picture, *order))
                console.tell(caution);
        if (options.dryRun)
            dryRun = dryRun.value_or(Plan()) += check.plan;
        else if (!options.yes && !declined && !check.plan.doomed.empty())
            declined =
                !console.confirm((planText(check.plan, sweeps) + '\n' + sparedText(check.plan.spared)).trimmed() +
                                 '\n' + Tr::tr("Delete these keys from %1?").arg(subject.target.label()));
        else if (!check.plan.doomed.empty() && !declined && !console.wantsJson())
            console.tell(planText(check.plan, sweeps));
        return !options.dryRun && !declined;
    };
    // What a proposed layout shows as pinned or kept warm, a sweep must leave too.
    Looking looking;
    if (sweeps && !subject.rules.accepted) {
        Server server(subject.target, console.stop());
        looking.glance(server, subject.rules);
    }
    std::vector<PurgeRequest> requests;
    for (const int database : databasesToPurge(console, subject, options))
        requests.push_back({.target = subject.target.inDatabase(database),
                            .rules = [&, database] { return looking.applyTo(subject.shelf->require(database)); },
                            .order = *order,
                            .progress = console.progress(),
                            .approve = approve});
    if (requests.empty())
        return console.fail(
            Tr::tr("No database has an accepted layout: give one with --layout, or accept one in the window."),
            exitUsage);
    Report report = wait ? purgeAndWait(requests, *wait, console.stop()) : purgeEach(requests, console.stop());
    if (!sweeps)
        report.layouts = subject.rules.scheme.layoutsText();
    if (declined) {
        report.end = Report::End::Cancelled;
        report.spared.clear();
    }
    if (const auto logged = subject.stored ? appendToPurgeLog(historyPath(subject.target), report) : Result<void>();
        !logged)
        console.tell(logged.error());
    if (report.end == Report::End::Done && !report.heldBack.isEmpty()) {
        report.end = Report::End::Refused;
        report.why = report.heldBack + ' ' + howToAnswer(subject, options);
    }
    printReport(console, subject, *order, report, dryRun);
    if (report.end == Report::End::Refused)
        return exitRefused;
    return report.end == Report::End::Done ? exitDone : exitFailed;
}

} // namespace tidemark
