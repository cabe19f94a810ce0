#include "core/health/room_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/model/wording.h"

#include <algorithm>

namespace tidemark {
namespace {

QString deadText(const Picture& picture) {
    const std::size_t count = picture.plan.doomed.size();
    const double bytes = picture.plan.heldBytes();
    if (bytes == 0)
        return count == 1 ? Tr::tr("One generation is dead.") : Tr::tr("%1 generations are dead.").arg(count);
    return count == 1
               ? Tr::tr("One dead generation holds %1.").arg(sizeText(bytes))
               : Tr::tr("%1 dead generations hold %2.").arg(countText(static_cast<double>(count)), sizeText(bytes));
}

QString afterPurgeText(const Picture& picture) {
    const double bytes = picture.plan.bytes().value_or(0);
    if (!picture.memory.used || bytes == 0)
        return Tr::tr("Nothing reads those keys any more.");
    std::optional<double> ratio;
    for (const NodeLoad& node : picture.memory.nodes)
        if (node.limit)
            ratio = std::max(ratio.value_or(0), (node.used - node.deadBytes) / *node.limit);
    const QString left =
        ratio ? percentText(*ratio) : sizeText(std::max(0.0, static_cast<double>(*picture.memory.used) - bytes));
    return (ratio && picture.memory.nodes.size() > 1 ? Tr::tr("%1 brings the fullest node down to %2.")
                                                     : Tr::tr("%1 brings memory down to %2."))
        .arg(picture.plan.reachesBeyond(picture.keyspace.database)
                 ? Tr::tr("Purging them, in each database that has some,")
                 : Tr::tr("A purge"),
             left);
}

QString waitingText(const Plan& plan) {
    double bytes = 0;
    for (const Generation& generation : plan.heldBack)
        bytes += generation.measure.byteCount();
    const QString size = bytes > 0 ? sizeText(bytes) : keysText(plan.unansweredKeys);
    return (plan.heldBack.size() == 1 ? Tr::tr("One dead generation holds %1.").arg(size)
                                      : Tr::tr("%1 dead generations hold %2.")
                                            .arg(countText(static_cast<double>(plan.heldBack.size())), size)) +
           ' ' +
           Tr::tr("Those keys have no TTL and may be the only copy of their data, so they go only if you say that your "
                  "application can rebuild them.");
}

/// Of a picture that has generations.
QString whyNothingIsDead(const Picture& picture) {
    const auto soonest = std::ranges::min_element(picture.generations, {}, [](const Generation& g) {
        return g.verdict.state == State::Live ? g.verdict.quietIn.value_or(0) : std::numeric_limits<double>::max();
    });
    if (soonest->verdict.state == State::Live)
        return Tr::tr("%1 is still in use, and can be purged once it has gone quiet.").arg(soonest->name);
    for (const Generation& generation : picture.generations)
        if (generation.verdict.state == State::Unsure && picture.keyspace.evidence.doubts.empty() &&
            !generation.isStray)
            return Tr::tr("%1 cannot be called dead yet: %2.").arg(generation.name, generation.verdict.reason);
    return Tr::tr("There is nothing to purge: raise the limit.");
}

/// Completes a finding about a lack of room with the best way to make some.
Finding withWayOut(Finding finding, const Picture& picture, const WaysOut& ways) {
    constexpr double worthTelling = 300;
    finding.cause = Finding::Cause::Room;
    if (finding.severity == Severity::Critical && ways.secondsOverRedLine > worthTelling &&
        picture.memory.nodes.size() == 1)
        finding.detail = Tr::tr("Memory passed the red line about %1.").arg(agoText(*ways.secondsOverRedLine));
    const Doubts& doubts = picture.keyspace.evidence.doubts;
    const auto add = [&](const QString& text, Remedy remedy) {
        finding.detail = (finding.detail + ' ' + text).trimmed();
        finding.remedy = remedy;
        return finding;
    };
    if (!picture.plan.doomed.empty())
        return add(deadText(picture) + ' ' + afterPurgeText(picture), Remedy::Purge);
    if (!picture.plan.heldBack.empty())
        return add(waitingText(picture.plan), Remedy::AnswerOnTtl);
    if (picture.plan.refusal && !picture.versions(State::Dead).empty())
        return add(*picture.plan.refusal, Remedy::None);
    if (ways.best) {
        finding.version = ways.best->version;
        finding.order = ways.best->order;
        return add(ways.best->message(), ways.best->remedy == Remedy::None ? Remedy::OpenSizing : ways.best->remedy);
    }
    if (picture.generations.empty() && !picture.rules.accepted)
        return add(Tr::tr("No part of the keys looks like a version, so there are no generations to purge. See where "
                          "the memory is, or raise the limit."),
                   Remedy::OpenKeyspace);
    for (const DatabaseLoad& database : picture.databases)
        if (picture.rules.accepted && database.number != picture.keyspace.database && database.picture &&
            !database.picture->rules.accepted &&
            database.unversioned.byteCount() * 4 > static_cast<double>(picture.memory.used.value_or(0)))
            return add(Tr::tr("Database %1 holds %2 and has no accepted layout: look for dead generations there, or "
                              "raise the limit.")
                           .arg(QString::number(database.number), sizeText(database.unversioned.byteCount())),
                       Remedy::OpenSizing);
    if (picture.generations.empty() || picture.keyspace.evidence.catchesIds())
        return add(Tr::tr("The layout finds no generations to purge. Correct it, or raise the limit."),
                   Remedy::EditLayout);
    const bool forChoice =
        !doubts.has(Doubt::Kind::Replica) && !doubts.has(Doubt::Kind::Gap) &&
        std::ranges::any_of(picture.generations, [](const Generation& g) { return g.removable.keys.value >= 1; });
    if (picture.memory.refusing && forChoice)
        return add(Tr::tr("No generation is known to be dead. Say which version is deployed and purge the others "
                          "(--all-but VERSION), or raise the limit."),
                   Remedy::ChooseDeployed);
    if (doubts.has(Doubt::Kind::Replica))
        return add(Tr::tr("Nothing can be called dead, because %1.").arg(doubts.causes()), Remedy::IgnoreReplicas);
    return add(whyNothingIsDead(picture), Remedy::OpenSizing);
}

} // namespace

std::optional<Finding> writesRefused(const Picture& picture, const WaysOut& ways) {
    if (!picture.memory.refusing)
        return std::nullopt;
    return withWayOut({.id = "writes_refused",
                       .severity = Severity::Critical,
                       .title = Tr::tr("Redis is full and is refusing writes.")},
                      picture, ways);
}

std::optional<Finding> overRedLine(const Picture& picture, const std::optional<Forecast>& forecast,
                                   const WaysOut& ways) {
    if (!picture.memory.overRedLine())
        return std::nullopt;
    const QString ratio = picture.memory.ratioText();
    if (picture.memory.evicts)
        return Finding{.id = "over_red_line",
                       .title = Tr::tr("Memory is at %1, which is normal for a cache that evicts.").arg(ratio),
                       .detail =
                           Tr::tr("At the limit, %1 makes room by itself.").arg(printable(picture.server.info.policy))};
    if (picture.memory.nodes.size() > 1)
        return withWayOut(
            {.id = "over_red_line",
             .severity = Severity::Critical,
             .title =
                 Tr::tr("The node at %1 is over the red line, at %2.").arg(picture.memory.fullest()->address, ratio)},
            picture, ways);
    if (picture.memory.ratio() >= 0.98)
        return withWayOut(
            {.id = "over_red_line",
             .severity = Severity::Critical,
             .title = Tr::tr("Memory is far over the red line, at %1: writes are about to be refused.").arg(ratio)},
            picture, ways);
    const std::array titles{Tr::tr("Memory is over the red line, at %1.").arg(ratio),
                            Tr::tr("Memory is over the red line, and the next deploy needs a purge first."),
                            Tr::tr("Memory is over the red line, and the next deploy will not fit.")};
    return withWayOut({.id = "over_red_line",
                       .severity = Severity::Critical,
                       .title = titles.at(static_cast<std::size_t>(forecast.value_or(Forecast()).answer))},
                      picture, ways);
}

std::optional<Finding> deployWontFit(const Picture& picture, const std::optional<Forecast>& forecast,
                                     const WaysOut& ways) {
    if (!forecast || forecast->answer == Forecast::Answer::Fits || picture.memory.evicts)
        return std::nullopt;
    return withWayOut({.id = "deploy_wont_fit",
                       .severity = Severity::Warning,
                       .title = forecast->answer == Forecast::Answer::FitsAfterPurge
                                    ? Tr::tr("The next deploy fits only after a purge.")
                                    : Tr::tr("The next deploy will not fit."),
                       .detail = roomText(*forecast)},
                      picture, ways);
}

std::optional<Finding> deadGenerations(const Picture& picture) {
    if (picture.plan.refusal && !picture.versions(State::Dead).empty())
        return Finding{.id = "purge_refused",
                       .severity = Severity::Warning,
                       .title = Tr::tr("Dead generations cannot be purged."),
                       .detail = *picture.plan.refusal};
    if (picture.plan.doomed.empty())
        return std::nullopt;
    return Finding{.id = "dead_generations",
                   .severity = Severity::Warning,
                   .title = picture.plan.hold == Plan::Hold::EndOfFork
                                ? Tr::tr("Replaced generations can be purged after the background save.")
                                : deadText(picture),
                   .detail =
                       afterPurgeText(picture) +
                       (picture.plan.hold == Plan::Hold::EndOfFork
                            ? ' ' + Tr::tr("It waits for the end of the save, which hides reads, and checks again.")
                            : QString()),
                   .remedy = Remedy::Purge,
                   .cause = Finding::Cause::Room};
}

std::optional<Finding> deadWithoutTtl(const Picture& picture) {
    if (picture.plan.heldBack.empty())
        return std::nullopt;
    return Finding{.id = "dead_without_ttl",
                   .severity = Severity::Warning,
                   .title = Tr::tr("Keys with no TTL are waiting for your answer."),
                   .detail = waitingText(picture.plan),
                   .remedy = Remedy::AnswerOnTtl,
                   .cause = picture.plan.doomed.empty() ? Finding::Cause::Room : Finding::Cause::Own};
}

} // namespace tidemark
