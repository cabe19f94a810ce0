#include "core/health/use_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/verdict/policy.h"

#include <algorithm>

namespace tidemark {

std::optional<Finding> useUnseen(const Picture& picture) {
    const Doubts doubts = picture.keyspace.evidence.doubts.aboutUse();
    if (std::ranges::count(doubts, Doubt::Kind::Gap, &Doubt::kind) == std::ssize(doubts) || picture.generations.empty())
        return std::nullopt;
    const bool ids = picture.keyspace.evidence.catchesIds();
    const bool matters = ids || (picture.generations.size() > 1 && !picture.memory.evicts);
    Finding finding{.id = ids ? "layout_catches_ids" : "use_unseen",
                    .severity = matters ? Severity::Warning : Severity::Info,
                    .title = Tr::tr("Nothing can be called dead, because %1.").arg(doubts.causes()),
                    .detail = doubts.remedies(),
                    .remedy = ids ? Remedy::EditLayout : Remedy::ChooseDeployed,
                    .cause = Finding::Cause::Use};
    if (!ids && doubts.has(Doubt::Kind::Replica))
        finding.remedy = Remedy::IgnoreReplicas;
    return finding;
}

std::optional<Finding> coldGenerations(const Picture& picture) {
    for (std::size_t family = 0; family < std::min<std::size_t>(picture.families.size(), 20); ++family) {
        const auto members = picture.membersOf(family);
        const auto mayBeWarm = [](const Generation& g) { return g.verdict.warm.value_or(true); };
        if (std::ranges::count_if(members, mayBeWarm) != 1)
            continue;
        const Generation& only = *std::ranges::find_if(members, mayBeWarm);
        // A few keys that somebody has just written are no deploy.
        if (!only.verdict.warm ||
            only.measure.keys.value < std::max(10.0, picture.families[family].measure.keys.value / 50))
            continue;
        const Plan plan = planPurge(picture, {Order::Kind::AllBut, {only.id.fullName()}});
        if (!plan.doomed.empty())
            return Finding{.id = "cold_generations",
                           .severity = picture.memory.evicts ? Severity::Info : Severity::Warning,
                           .title =
                               Tr::tr("Only %1 is warm, and the cold generations hold %2.")
                                   .arg(only.name, plan.bytes() ? sizeText(plan.heldBytes()) : keysText(plan.keys())),
                           .detail = Tr::tr("Under LFU the server only counts uses, and it has counted none of late "
                                            "for the others. If %1 is the deployed version, purge those.")
                                         .arg(only.name),
                           .remedy = Remedy::PurgeAllBut,
                           .version = only.id.fullName(),
                           .cause = Finding::Cause::Use};
    }
    return std::nullopt;
}

std::optional<Finding> staleCurrent(const Picture& picture) {
    for (const Generation& generation : picture.generations)
        if (const auto& newer = generation.verdict.successor;
            newer && generation.verdict.state == State::Current &&
            !GenerationId{*newer, generation.id.family}.isAmong(picture.namedCurrent()))
            return Finding{.id = "stale_current",
                           .severity = Severity::Warning,
                           .title = Tr::tr("%1 is named as current, but %2 has replaced it.")
                                        .arg(versionText(generation.id.version), versionText(*newer)),
                           .detail = Tr::tr("Both are kept until that setting is corrected."),
                           .remedy = generation.isAmong(picture.rules.current) &&
                                             picture.find({*newer, generation.id.family})->measure.keys.value * 50 >=
                                                 generation.measure.keys.value
                                         ? Remedy::ForgetCurrent
                                         : Remedy::None,
                           .version = picture.rules.current.contains(generation.id.version) ? generation.id.version
                                                                                            : generation.id.fullName()};
    return std::nullopt;
}

std::optional<Finding> unknownCurrent(const Picture& picture) {
    const std::vector<Bytes> unknown = picture.withoutKeys(picture.namedCurrent());
    const bool blankPointer = std::ranges::any_of(picture.keyspace.evidence.pointers,
                                                  [](const auto& pointer) { return pointer.second.empty(); });
    if ((unknown.empty() && !blankPointer) || picture.generations.empty() || !picture.keyspace.walked)
        return std::nullopt;
    return Finding{.id = "unknown_current",
                   .severity = Severity::Warning,
                   .title = blankPointer
                                ? Tr::tr("The pointer key is missing or empty.")
                                : Tr::tr("%1 is named as current, but has no keys.").arg(printableList(unknown)),
                   .detail = Tr::tr("The most recently used generation stays. Versions seen: %1.")
                                 .arg(printableList(picture.versions())),
                   .remedy = !blankPointer && picture.rules.current.contains(unknown.front()) && !picture.plan.refusal
                                 ? Remedy::ForgetCurrent
                                 : Remedy::None,
                   .version = unknown.empty() ? Bytes() : unknown.front()};
}

} // namespace tidemark
