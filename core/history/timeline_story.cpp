// The timeline as it is told: what was recorded, with the reconstruction in its gaps.

#include "core/history/timeline.h"

#include <algorithm>
#include <ranges>

namespace tidemark {

std::vector<Timeline::Point> Timeline::story(double since, std::size_t most) const {
    constexpr double shortestGap = 600;
    constexpr double contradiction = 1.15; // of what was recorded next
    std::vector<Point> all;
    const auto before = std::ranges::lower_bound(m_points, since, {}, &Point::unixTime);
    double recordedUntil = before == m_points.begin() ? never : std::prev(before)->unixTime;
    for (Point& point : points(since, most)) {
        const std::span rebuilt(
            std::ranges::upper_bound(m_rebuiltPoints, std::max(since, recordedUntil), {}, &Point::unixTime),
            m_rebuiltPoints.end());
        const auto filling =
            rebuilt.first(std::ranges::lower_bound(rebuilt, point.unixTime, {}, &Point::unixTime) - rebuilt.begin());
        const bool followsAGap = all.empty() ? before == m_points.begin() || before->afterGap : point.afterGap;
        if (followsAGap && point.unixTime - recordedUntil > shortestGap && !filling.empty() &&
            filling.back().used < point.used * contradiction) {
            const bool isFirst = all.empty() || filling.data() == m_rebuiltPoints.data();
            all.insert(all.end(), filling.begin(), filling.end());
            all[all.size() - filling.size()].afterGap = isFirst;
            point.afterGap = point.unixTime > m_rebuiltPoints.back().unixTime + longestStep;
        }
        recordedUntil = point.unixTime;
        all.push_back(std::move(point));
    }
    return all;
}

std::vector<Event> Timeline::storyEvents() const {
    std::vector<Event> all = m_events;
    for (const Event& guess : m_rebuiltEvents)
        if (std::ranges::none_of(m_events, [&](const Event& seen) {
                return seen.kind == guess.kind && seen.subject == guess.subject && seen.family == guess.family;
            }))
            all.push_back(guess);
    std::ranges::stable_sort(all, {}, &Event::unixTime);
    return all;
}

double Timeline::storyStart(double unixNow) const {
    constexpr double least = 1800;
    constexpr std::size_t deploys = 4;
    double start = std::min(unixNow - least, m_rebuiltPoints.empty() ? unixNow : m_rebuiltPoints.front().unixTime - 1);
    // What was watched within the last day counts from its last few deploys.
    for (std::size_t found = 0; const Event& event : m_events | std::views::reverse)
        if (event.kind == Event::Kind::Deploy && ++found <= deploys && event.unixTime > unixNow - 86400)
            start = std::min(start, event.unixTime - (unixNow - event.unixTime) / 12);
    return start;
}

std::optional<double> Timeline::secondsOver(double share) const {
    const std::vector<Point> all = story(0, 300);
    const auto isOver = [share](const Point& point) { return point.limit && point.used >= *point.limit * share; };
    for (std::size_t end = all.size(); end > 1; --end) {
        const Point& point = all[end - 1];
        const Point& before = all[end - 2];
        if (!isOver(point) || point.afterGap || before.isRough)
            break;
        if (before.limit && !isOver(before))
            return all.back().unixTime - point.unixTime;
    }
    return std::nullopt;
}

} // namespace tidemark
