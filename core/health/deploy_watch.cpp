#include "core/health/deploy_watch.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

constexpr double interestSeconds = 1800;

void followHitRatio(const Timeline& timeline, double deployedAt, DeployWatch& watch) {
    constexpr double blur = 3; // the dip can begin this long before the moment that is marked
    for (const Timeline::Point& point : timeline.points(deployedAt - 60, std::numeric_limits<std::size_t>::max())) {
        const auto ratio = point.rates.hitRatio();
        if (!ratio)
            continue;
        if (point.unixTime <= deployedAt - blur)
            watch.hitRatioBefore = ratio;
        else if (point.unixTime <= deployedAt)
            watch.hitRatioBefore = std::max(watch.hitRatioBefore, ratio);
        else
            watch.lowestHitRatio = std::min(*ratio, watch.lowestHitRatio.value_or(1));
    }
}

void projectMemory(const Picture& picture, std::optional<double> stillToCome, DeployWatch& watch) {
    constexpr double horizon = 6 * 3600;
    const NodeLoad* node = picture.memory.fullest();
    const double growth = picture.server.trend.memoryGrowth.value_or(0);
    const bool stopped = growth <= 0 || picture.server.rates.memoryGrowth.value_or(growth) < growth / 10;
    if (node == nullptr || !node->limit || stopped || picture.memory.evicts || picture.memory.refusing)
        return;
    // The fullest node is taken to get the share of the growth that it has of the memory.
    const double share = node->used / static_cast<double>(picture.memory.used.value_or(1));
    const auto secondsTo = [&](double level) -> std::optional<double> {
        const double room = (level - node->used) / share;
        const bool reached = room > 0 && room <= stillToCome.value_or(room) && room / growth < horizon;
        return reached ? std::optional(room / growth) : std::nullopt;
    };
    watch.secondsToRedLine = secondsTo(*node->limit * picture.memory.redLine);
    watch.secondsToRefusal = secondsTo(*node->limit);
}

} // namespace

QString DeployWatch::text() const {

    const QString unmeasured = growing ? Tr::tr("%1 is warming up") : Tr::tr("%1 has levelled off");
    QStringList parts{warmth ? Tr::tr("%1 is %2 warm").arg(name, percentText(std::min(*warmth, 1.0)))
                             : unmeasured.arg(name)};
    if (secondsToRedLine)
        parts << Tr::tr("red line in %1").arg(durationText(std::ceil(*secondsToRedLine)));
    if (secondsToRefusal)
        parts << Tr::tr("writes refused in %1 at this rate").arg(durationText(std::ceil(*secondsToRefusal)));
    constexpr double noticeable = 0.015;
    if (hitRatioBefore && lowestHitRatio && hitRatioNow)
        parts << (*lowestHitRatio > *hitRatioBefore - noticeable
                      ? Tr::tr("hit ratio %1, with no dip").arg(percentText(*hitRatioNow))
                      : Tr::tr("hit ratio was %1, dipped to %2, now %3")
                            .arg(percentText(*hitRatioBefore), percentText(*lowestHitRatio),
                                 percentText(*hitRatioNow)));
    return parts.join(" · ");
}

std::optional<DeployWatch> watchDeploy(const Picture& picture, const Timeline& timeline, double unixNow,
                                       const Past& past) {
    const auto events = timeline.events() | std::views::reverse;
    const auto latest = std::ranges::find_if(events, [](const Event& event) {
        return event.kind == Event::Kind::Deploy || event.kind == Event::Kind::Rollback;
    });
    const bool recent = latest != events.end() && unixNow - latest->unixTime < interestSeconds;
    const Generation* fresh = recent ? picture.find({latest->subject, latest->family}) : nullptr;
    constexpr double abandoned = 10; // seconds unused, while another is in use
    const bool witnessed = fresh != nullptr && (fresh == &picture.membersOf(fresh->family).front() ||
                                                fresh->verdict.idle.value_or(0) < abandoned);
    fresh = witnessed ? fresh : nullptr;
    // The window may have been opened in the middle of a deploy.
    for (std::size_t family = 0; fresh == nullptr && family < std::min<std::size_t>(picture.families.size(), 20);
         ++family) {
        const auto members = picture.membersOf(family);
        // Among several, the growth is put down to a family only if its previous generation has just stopped.
        if (members.size() > 1 &&
            (picture.familyCount() == 1 || members[1].verdict.idle.value_or(interestSeconds) < interestSeconds) &&
            isWarmingUp(picture, members.front()))
            fresh = &members.front();
    }
    if (fresh == nullptr || fresh->verdict.state == State::Dead)
        return std::nullopt;

    const KnownGeneration* known = past.largestOf(*fresh);
    double fullSize = known != nullptr && known->version != fresh->id.version ? known->footprint : 0;
    for (const Generation& other : picture.membersOf(fresh->family))
        fullSize = std::max(fullSize, &other == fresh ? 0 : other.footprint);
    DeployWatch watch{.version = fresh->id.version,
                      .name = fresh->name,
                      .growing = isWarmingUp(picture, *fresh),
                      .hitRatioNow = picture.server.rates.hitRatio()};
    if (fullSize > 0)
        watch.warmth = fresh->footprint / fullSize;
    if (witnessed)
        followHitRatio(timeline, latest->unixTime, watch);
    constexpr double warm = 0.95;
    if (!watch.growing && watch.warmth >= warm) // what growth there is has another cause
        return watch;
    // One that has outgrown the others gives no clue to where it will stop.
    constexpr double allowance = 1.1;
    projectMemory(picture,
                  watch.warmth && *watch.warmth < allowance ? std::optional(fullSize * allowance - fresh->footprint)
                                                            : std::nullopt,
                  watch);
    return watch;
}

} // namespace tidemark
