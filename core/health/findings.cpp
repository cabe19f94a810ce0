#include "core/health/findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/health/fixes.h"
#include "core/health/keyspace_findings.h"
#include "core/health/layout_findings.h"
#include "core/health/policy_findings.h"
#include "core/health/room_findings.h"
#include "core/health/server_findings.h"
#include "core/health/use_findings.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tidemark {
namespace {

using Maybe = std::optional<Finding>;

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
