#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/base/tr.h"
#include "core/sizing/config_lines.h"
#include "core/sizing/new_limit.h"

namespace tidemark {
namespace {

Result<void> readInputs(const SizeOptions& options, SizingInput& input) {
    constexpr double day = 86400;
    double deploysPerDay = 0;
    double ttl = 0;
    for (const Result<void>& step : {readOption("--keys", options.keys, parseCount, input.keys),
                                     readOption("--key-size", options.keySize, parseSize, input.keyBytes),
                                     readOption("--other", options.other, parseSize, input.otherBytes),
                                     readOption("--generations", options.generations, parseFactor, input.generations),
                                     readOption("--headroom", options.headroom, parseFactor, input.headroom),
                                     readOption("--deploys-per-day", options.deploysPerDay, parseFactor, deploysPerDay),
                                     readOption("--ttl", options.ttl, parseDuration, ttl)})
        if (!step)
            return step;
    if (options.deploysPerDay)
        input.generations = generationsWithoutPurging(deploysPerDay, ttl / day);
    input.atLeast = input.atLeast && !options.keys;
    return {};
}

/// With `typed` figures, a server with no generation still gives its limit and other memory.
LiveSizing measure(Console& console, Server& server, const Subject& subject, bool typed) {
    constexpr double longEnoughToSeeGrowth = 0.3;
    const Picture picture = subject.wholeServer(console, server, Effort::Full, longEnoughToSeeGrowth);
    if (picture.server.gap)
        throw Failure(Tr::tr("The server cannot be sized now, because %1.").arg(*picture.server.gap));
    if (auto measured = sizeFromServer(picture, subject.past(console, picture.rules.scheme)))
        return std::move(*measured);
    if (!typed)
        throw Failure(
            Tr::tr("No generation could be measured under %1: give the right --layout, or --keys and --key-size.")
                .arg(subject.rules.scheme.layoutsText()));
    return {.input = {.otherBytes = static_cast<double>(picture.memory.used.value_or(0)) /
                                    static_cast<double>(picture.server.primaries.size()),
                      .limit = limitPerNode(picture)}};
}

QString appliedText(const std::optional<LimitChange>& change) {
    return change && change->applied() ? change->message + "\n\n" : QString();
}

QString indented(QString lines) {
    return "    " + lines.replace('\n', "\n    ");
}

QString sizingText(const SizingInput& input, const Sizing& sizing, const QString& basis) {
    const auto amount = [&](double bytes) {
        return input.atLeast ? Tr::tr("at least %1").arg(sizeText(bytes)) : sizeText(bytes);
    };
    const QString generation = Tr::tr("%1 × %2").arg(keysText(input.keys), sizeText(input.keyBytes));
    return tableText(
               {{Tr::tr("Generation"), amount(sizing.generationBytes),
                 basis.isEmpty() ? generation : generation + ": " + basis},
                {Tr::tr("Deploy peak"), amount(sizing.peakBytes),
                 Tr::tr("%1 generations + %2 of other memory")
                     .arg(QString::number(input.generations), sizeText(input.otherBytes))},
                {Tr::tr("Minimum"), amount(sizing.minimumBytes), Tr::tr("the peak × %1 headroom").arg(input.headroom)},
                {Tr::tr("Recommended"), amount(static_cast<double>(sizing.recommendedBytes)),
                 Tr::tr("the next customary size")}},
               u"lrl") +
           (input.limit ? "\n\n" + fitText(input, sizing) : QString());
}

QString linesToCopy(std::int64_t limit, bool forks) {
    return QStringList{Tr::tr("In redis.conf:"), indented(redisConfLines(limit)),
                       Tr::tr("In docker-compose, where this limit needs a container of %1:")
                           .arg(sizeText(static_cast<double>(containerBytes(limit, forks)))),
                       indented(composeLines(limit, forks))}
        .join('\n');
}

QJsonObject changeJson(const LimitChange& change) {
    return {{"applied", change.applied()},
            {"saved", change.outcome == LimitChange::Outcome::Saved},
            {"old_bytes", whole(change.before)},
            {"new_bytes", static_cast<qint64>(change.wanted)},
            {"message", change.message}};
}

int applyAlone(Console& console, const LimitChange& change) {
    if (!change.applied())
        return console.fail(change.message, exitFailed);
    if (console.wantsJson())
        console.print(QJsonObject{{"apply", changeJson(change)}});
    else
        console.print(change.message);
    return exitDone;
}

QJsonObject sizingJson(const SizingInput& input, const Sizing& sizing, const std::optional<LiveSizing>& live,
                       const std::optional<LimitChange>& change) {
    QJsonObject json{{"generation_bytes", whole(sizing.generationBytes)},
                     {"peak_bytes", whole(sizing.peakBytes)},
                     {"minimum_bytes", whole(sizing.minimumBytes)},
                     {"recommended_bytes", static_cast<qint64>(sizing.recommendedBytes)},
                     {"limit_bytes", whole(input.limit)},
                     {"verdict", sizing.fit ? fitId(*sizing.fit) : QJsonValue()},
                     {"at_least", input.atLeast},
                     {"deploys_without_purge", whole(sizing.deploysWithoutPurge)},
                     {"version", live ? printable(live->version) : QJsonValue()}};
    if (change)
        json["apply"] = changeJson(*change);
    return json;
}

LimitChange apply(Server& server, const SizingInput& input, std::int64_t limit, const SizeOptions& options) {
    const auto present = server.primaries().front().maxMemory;
    if (options.to || objectionToLimit(server.primaries(), limit))
        return applyLimit(server, limit, !options.noSave);
    if (present >= limit)
        return {.outcome = LimitChange::Outcome::Unneeded,
                .before = present,
                .wanted = limit,
                .message =
                    Tr::tr("The limit is already %1, so it was not changed. To lower it, give the new one with --to.")
                        .arg(limitText(present))};
    if (input.atLeast && present == 0)
        return {.before = present,
                .wanted = limit,
                .message = Tr::tr("The generation has not reached its full size, so no limit was set: run this again "
                                  "when it is warm, or give the limit with --to.")};
    return applyLimit(server, limit, !options.noSave);
}

} // namespace

int runSize(Console& console, const Subject& subject, bool live, const SizeOptions& options) {
    SizingInput input{.keys = 1, .keyBytes = 1, .limit = subject.rules.limit};
    std::optional<std::int64_t> chosen;
    // Wrong usage is told before the server is touched.
    const auto usable = readInputs(options, input)
                            .and_then([&] { return readOption("--to", options.to, parseLimit, chosen); })
                            .and_then([&] { return computeSizing(input); });
    const bool typed = options.keys && options.keySize;
    if (!usable)
        return console.fail(usable.error(), exitUsage);
    if (!live && (!typed || options.apply))
        return console.fail(options.apply ? Tr::tr("--apply needs a server: give its address.")
                                          : Tr::tr("Give a server's address, or --keys and --key-size."),
                            exitUsage);

    std::optional<Server> server;
    std::optional<LiveSizing> measured;
    if (live) {
        server.emplace(subject.target, console.stop());
        const LiveSizing found = measure(console, *server, subject, typed || chosen);
        if (!typed && found.input.keys == 0) // there is nothing to size by, but the limit was given
            return applyAlone(console, applyLimit(*server, *chosen, !options.noSave));
        input = found.input;
        measured = typed ? std::nullopt : std::optional(found);
    }
    const auto sizing = readInputs(options, input).and_then([&] { return computeSizing(input); });
    if (!sizing)
        return console.fail(sizing.error(), exitUsage);

    const std::int64_t limit = chosen.value_or(sizing->recommendedBytes);
    const auto change = server && options.apply ? std::optional(apply(*server, input, limit, options)) : std::nullopt;
    if (console.wantsJson())
        console.print(sizingJson(input, *sizing, measured, change));
    else
        console.print(sizingText(input, *sizing, measured.value_or(LiveSizing()).basis) + "\n\n" + appliedText(change) +
                      linesToCopy(limit, !server || server->info().forksToPersist));
    if (!change || change->applied())
        return exitDone;
    console.tell(change->message);
    return change->outcome == LimitChange::Outcome::Unneeded ? exitDone : exitFailed;
}

} // namespace tidemark
