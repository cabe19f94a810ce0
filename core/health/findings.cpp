#include "core/health/findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/health/fixes.h"
#include "core/health/keyspace_findings.h"
#include "core/health/policy_findings.h"
#include "core/health/room_findings.h"
#include "core/layout/near_miss.h"
#include "core/verdict/policy.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tidemark {
namespace {

using Maybe = std::optional<Finding>;

Maybe useUnseen(const Picture& picture) {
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

/// Under LFU, in a family where one generation alone is warm.
Maybe coldGenerations(const Picture& picture) {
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

Maybe writesBlocked(const Picture& picture) {
    if (!picture.server.info.writeFault)
        return std::nullopt;
    return Finding{
        .id = "writes_blocked",
        .severity = Severity::Critical,
        .title = Tr::tr("Redis is refusing writes, because %1.").arg(*picture.server.info.writeFault),
        .detail = Tr::tr("This is not about maxmemory, and a purge is refused too. The server's log has the details.")};
}

Maybe incomplete(const Picture& picture) {
    if (!picture.server.gap)
        return std::nullopt;
    return Finding{
        .id = "incomplete",
        .severity = Severity::Critical,
        .title = Tr::tr("These figures are incomplete, because %1.").arg(*picture.server.gap),
        .detail = Tr::tr("Some keys are not counted, and nothing is called dead, until every node is up and settled.")};
}

Maybe staleCurrent(const Picture& picture) {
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

Maybe unknownCurrent(const Picture& picture) {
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

/// With a layout that was asked for and finds nothing, a calm result would mean nothing.
Severity layoutMissSeverity(const Picture& picture) {
    return picture.rules.accepted ? Severity::Warning : Severity::Info;
}

Maybe noKeys(const Picture& picture) {
    if (!picture.keyspace.census.empty())
        return std::nullopt;
    Finding finding{.id = "empty_database",
                    .severity = layoutMissSeverity(picture),
                    .title = Tr::tr("Database %1 is empty.").arg(picture.keyspace.database),
                    .detail = Tr::tr("Generations appear as soon as your application writes keys.")};
    const auto& databases = picture.server.info.databases;
    const auto fullest = std::ranges::max_element(databases, {}, [](const auto& entry) { return entry.second.keys; });
    if (fullest != databases.end() && fullest->first != picture.keyspace.database)
        finding.detail = Tr::tr("Database %1 has %2: choose it in the address, as in redis://host:6379/%1.")
                             .arg(QString::number(fullest->first), keysText(static_cast<double>(fullest->second.keys)));
    return finding;
}

Maybe layoutMisses(const Picture& picture) {
    const bool none = picture.generations.empty() && !picture.keyspace.census.empty();
    if (picture.other.keys.value == 0 && !none)
        return std::nullopt;
    if (const auto miss = findNearMiss(picture.rules.scheme, *picture.keyspace.sample))
        return Finding{.id = "version_shape",
                       .severity = none ? layoutMissSeverity(picture) : Severity::Info,
                       .title = Tr::tr("Many keys fit the layout, except that %1 does not look like a version.")
                                    .arg(printable(miss->example)),
                       .detail = Tr::tr("If it is one, use the layout %1.").arg(printable(miss->layout.text())),
                       .remedy = Remedy::EditLayout};
    if (!none)
        return std::nullopt;
    if (!picture.rules.accepted)
        return Finding{.id = "no_generations",
                       .title = Tr::tr("No part of these keys looks like a version."),
                       .detail =
                           Tr::tr("So there are no generations to purge. The keyspace shows where the memory is "
                                  "(tidemark-cli keys). If a deploy does change the keys' names, give the layout."),
                       .remedy = Remedy::OpenKeyspace};
    return Finding{.id = "no_generations",
                   .severity = layoutMissSeverity(picture),
                   .title = Tr::tr("No generation matches the layout %1.").arg(picture.rules.scheme.layoutsText()),
                   .detail = Tr::tr("Memory is shown by prefix. Say where the version sits in your keys to see "
                                    "generations; tidemark-cli layouts looks for it."),
                   .remedy = Remedy::EditLayout};
}

Maybe layoutProposed(const Picture& picture) {
    if (!picture.restsOnProposals())
        return std::nullopt;
    std::set<Bytes> layouts;
    for (const FamilyLoad& load : picture.families)
        if (const Family& family = picture.generations[load.first].id.family;
            !picture.of(family.database).rules.accepted)
            layouts.insert(family.layout);
    return Finding{.id = "layout_proposed",
                   .title = (layouts.size() == 1 ? Tr::tr("The layout %1 is a proposal.")
                                                 : Tr::tr("The layouts %1 are proposals."))
                                .arg(printableList({layouts.begin(), layouts.end()}, 3)),
                   .detail = Tr::tr("Nothing is deleted until you accept a layout, or give it with --layout."),
                   .remedy = Remedy::ReviewLayouts,
                   .cause = picture.plan.hold == Plan::Hold::Acceptance &&
                                    !(picture.plan.doomed.empty() && picture.plan.heldBack.empty())
                                ? Finding::Cause::Room
                                : Finding::Cause::Own};
}

Maybe noLimit(const Picture& picture) {
    const auto& maxMemory = picture.server.info.maxMemory;
    if (picture.memory.limit || !picture.memory.used)
        return std::nullopt;
    return Finding{
        .id = "no_limit",
        .title = maxMemory ? Tr::tr("This server has no memory limit.")
                           : Tr::tr("This server does not report its memory limit."),
        .detail =
            maxMemory
                ? Tr::tr("It can grow until its host runs out. Set maxmemory, or give a limit to measure against.")
                : Tr::tr("Give a limit to measure against, such as the size of your plan."),
        .remedy = Remedy::TypeLimit};
}

Maybe limitAboveMaxMemory(const Picture& picture) {
    const auto lower = std::ranges::find_if(picture.server.primaries, [&](const ServerInfo& node) {
        return node.maxMemory > 0 && node.maxMemory < picture.rules.limit;
    });
    if (lower == picture.server.primaries.end())
        return std::nullopt;
    return Finding{.id = "limit_above_maxmemory",
                   .severity = Severity::Warning,
                   .title = Tr::tr("Your limit of %1 is above the server's maxmemory of %2.")
                                .arg(sizeText(static_cast<double>(*picture.rules.limit)),
                                     sizeText(static_cast<double>(*lower->maxMemory))),
                   .detail =
                       Tr::tr("The server is full before these figures say so. Clear your limit, or raise maxmemory."),
                   .remedy = Remedy::TypeLimit};
}

Maybe commandDenied(const Picture& picture) {
    const bool unsized =
        std::ranges::any_of(picture.keyspace.census, [](const auto& entry) { return !entry.second.bytes; });
    if (!picture.server.info.denied && !(unsized && picture.keyspace.sizesDenied))
        return std::nullopt;
    const bool info = picture.server.info.denied;
    return Finding{.id = "command_denied",
                   .title = Tr::tr("The server does not allow %1.").arg(info ? "INFO" : "MEMORY USAGE"),
                   .detail = info ? Tr::tr("Grant +info to see used memory, the limit and rates.")
                                  : Tr::tr("Keys are counted; grant +memory|usage on all keys to see their sizes.")};
}

Maybe inAnyDatabase(const Picture& picture, Maybe (*find)(const Picture&)) {
    Maybe found = find(picture.of(picture.keyspace.database));
    for (const DatabaseLoad& database : picture.databases) {
        if (found || !database.picture || database.picture == picture.home)
            continue;
        found = find(*database.picture);
        if (found) {
            found->title = Tr::tr("Database %1: %2").arg(QString::number(database.number), found->title);
            found->remedy = found->remedy == Remedy::IgnoreReplicas ? found->remedy : Remedy::None;
        }
    }
    return found;
}

void tellWithTheLackOfRoom(const Finding& wayOut, std::vector<Finding>& findings) {
    for (Finding& finding : findings)
        if (BytesView(finding.id) == wayOut.id && findings.front().cause == Finding::Cause::Room &&
            findings.front().detail.contains(finding.title))
            finding.cause = Finding::Cause::Room;
}

} // namespace

const char* severityId(Severity severity) {
    constexpr std::array ids{"ok", "info", "warning", "critical"};
    return ids.at(std::to_underlying(severity));
}

std::vector<Finding> findingsOf(const Picture& picture, const std::optional<Forecast>& forecast,
                                const Insights& insights) {
    const Picture& home = picture.of(picture.keyspace.database);
    // The address's database need not be one of those with a cache.
    const bool homeMatters = home.rules.accepted || picture.generations.size() == home.generations.size();
    const Maybe cold = coldGenerations(home);
    const std::vector<Finding> keyspace =
        insights.inventory != nullptr ? keyspaceFindingsOf(*insights.inventory, picture) : std::vector<Finding>();
    const Maybe held = heldByFewKeys(picture);
    WaysOut ways{.secondsOverRedLine = insights.secondsOverRedLine};
    ways.best = cold ? cold : held;
    if (!ways.best && !keyspace.empty())
        ways.best = keyspace.front();
    // A full cache that evicts is less news than cold generations in it.
    const Maybe over = overRedLine(picture, forecast, ways);
    const bool isNormal = over && over->severity == Severity::Info;
    std::vector<Finding> findings;
    for (const Maybe& finding : {writesBlocked(picture),
                                 incomplete(picture),
                                 writesRefused(picture, ways),
                                 isNormal ? Maybe() : over,
                                 limitAboveMaxMemory(picture),
                                 inAnyDatabase(picture, staleCurrent),
                                 deployWontFit(picture, forecast, ways),
                                 deadGenerations(picture),
                                 deadWithoutTtl(picture),
                                 cold,
                                 held,
                                 inAnyDatabase(picture, unknownCurrent),
                                 isNormal && !cold ? over : Maybe(),
                                 inAnyDatabase(picture, useUnseen),
                                 isNormal && cold ? over : Maybe(),
                                 homeMatters ? noKeys(home) : Maybe(),
                                 homeMatters ? layoutMisses(home) : Maybe(),
                                 commandDenied(home),
                                 noLimit(picture),
                                 layoutProposed(picture)})
        if (finding)
            findings.push_back(*finding);
    findings.append_range(policyFindingsOf(home));
    findings.insert(picture.generations.empty() && !picture.rules.accepted
                        ? std::ranges::find(findings, Severity::Info, &Finding::severity)
                        : findings.end(),
                    keyspace.begin(), keyspace.end());
    if (ways.best)
        tellWithTheLackOfRoom(*ways.best, findings);
    for (Finding& finding : findings)
        finding.fix = fixFor(finding, picture, forecast);
    std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
    return findings;
}

QString Topic::detail() const {
    QStringList sentences{lead.detail};
    for (const Finding& other : others) {
        const bool isImplied = BytesView(other.id) == "over_red_line" || BytesView(other.id) == "use_unseen" ||
                               (other.remedy == Remedy::AnswerOnTtl && lead.remedy == other.remedy) ||
                               (BytesView(other.id) == "deploy_wont_fit" && BytesView(lead.id) == "over_red_line");
        if (!isImplied && !lead.detail.contains(other.title))
            sentences << other.title;
    }
    return sentences.join(' ');
}

std::vector<Topic> topicsOf(const std::vector<Finding>& findings) {
    std::vector<Topic> topics;
    for (const Finding& finding : findings) {
        const auto same = std::ranges::find(topics, finding.cause, [](const Topic& topic) { return topic.lead.cause; });
        if (finding.cause == Finding::Cause::Own || same == topics.end())
            topics.push_back({finding});
        else
            same->others.push_back(finding);
    }
    return topics;
}

Finding headlineOf(const Picture& picture, const std::vector<Finding>& findings) {
    // Beside generations that are in order, these are not the news.
    const auto isAside = [&](const Finding& finding) {
        return finding.severity == Severity::Info && !picture.generations.empty() &&
               (isAboutKeyspace(finding) || finding.remedy == Remedy::ReviewLayouts);
    };
    if (const auto first = std::ranges::find_if_not(findings, isAside); first != findings.end())
        return *first;
    const auto ratio = picture.memory.ratio();
    const std::vector<Bytes> live = picture.versions(State::Live);
    Finding well{
        .id = "healthy",
        .severity = Severity::Ok,
        .title = ratio ? Tr::tr("All is well: memory is at %1, and nothing is dead.").arg(picture.memory.ratioText())
                       : Tr::tr("Nothing is dead."),
        .detail = Tr::tr("A generation is dead once it has been replaced and unused for %1.")
                      .arg(durationText(picture.rules.quietSeconds))};
    if (!picture.versions(State::Dead).empty())
        well.title =
            ratio
                ? Tr::tr("All is well: memory is at %1, and there is nothing to purge.").arg(picture.memory.ratioText())
                : Tr::tr("There is nothing to purge.");
    if (!live.empty())
        well.detail =
            (live.size() == 1 ? Tr::tr("Version %1 is still in use.") : Tr::tr("Versions %1 are still in use."))
                .arg(versionListText(live, 4)) +
            ' ' + well.detail;
    return well;
}

} // namespace tidemark
