#include "core/history/timeline.h"

#include "core/history/archive.h"
#include "core/history/thinning.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

namespace tidemark {
namespace {

constexpr std::size_t thinEvery = 512;
constexpr std::size_t mostEvents = 2000;
constexpr std::size_t mostLayersPerPoint = 16;
// Two windows on one connection store the same things, up to this far apart.
constexpr double sameMoment = 5;

std::vector<Timeline::Point> only(std::span<const Timeline::Point> points, const std::vector<bool>& wanted) {
    std::vector<Timeline::Point> kept;
    for (std::size_t i = 0; i < points.size(); ++i)
        if (wanted[i])
            kept.emplace_back(points[i]).afterGap = points[i].afterGap && i > 0 && wanted[i - 1];
    return kept;
}

} // namespace

Archive Timeline::add(const Picture& picture, double unixTime) {
    if (!m_points.empty() && unixTime <= m_points.back().unixTime)
        return {};
    Point point{.unixTime = unixTime,
                .afterGap = m_points.empty() || m_interrupted ||
                            unixTime - m_points.back().unixTime > (m_spotter.hasLooked() ? longestStep : sameMoment),
                .limit = picture.memory.limit,
                .rates = picture.server.rates};
    m_interrupted = false;

    // The picture lists the newest first, and the oldest belongs at the bottom.
    for (const auto& generation : picture.generations | std::views::reverse)
        point.layers.emplace_back(admit(GroupId::of(generation.id)), generation.measure.byteCount());
    for (std::size_t i = 0; picture.generations.empty() && i < std::min(picture.prefixes.size(), mostLayersPerPoint);
         ++i)
        if (const auto& [prefix, measure] = picture.prefixes[i]; !prefix.empty())
            point.layers.emplace_back(admit({.kind = KeyKind::Other, .name = prefix}), measure.byteCount());
    // The generation in use matters even while it is the smallest.
    const std::size_t inUse = std::min<std::size_t>(point.layers.size(), picture.generations.empty() ? 0 : 3);
    std::ranges::reverse(point.layers);
    std::stable_sort(point.layers.begin() + static_cast<std::ptrdiff_t>(inUse), point.layers.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    for (; point.layers.size() > mostLayersPerPoint; point.layers.pop_back())
        point.lesserGenerations += point.layers.back().second;
    point.layers.shrink_to_fit();
    if (picture.memory.used)
        point.used = static_cast<double>(*picture.memory.used);
    else
        for (const auto& [id, measure] : picture.keyspace.census)
            point.used += measure.byteCount();

    Archive news{.events = m_spotter.changesIn(picture, point.afterGap ? unixTime : m_points.back().unixTime,
                                               [this](const GenerationId& id) { return idOf(GroupId::of(id)); })};
    for (const Event& event : news.events)
        addEvent(event);
    addStorable(picture, point, news);
    m_points.push_back(std::move(point));
    if (m_points.size() % thinEvery == 0)
        m_points = only(m_points, survivorsByAge(m_points, unixTime));
    return news;
}

void Timeline::addStorable(const Picture& picture, const Point& point, Archive& news) const {
    // Prefixes are parts of key names, and so are the "versions" of a layout that catches ids. Neither is stored.
    if (!picture.keyspace.evidence.catchesIds()) {
        ArchivedPoint& stored = news.points.emplace_back(ArchivedPoint{.point = point});
        for (const auto& [id, bytes] : point.layers) {
            if (group(id).kind != KeyKind::Generation)
                continue;
            if (picture.keyspace.census.at(group(id)).keys.value >= fewestKeysToStore)
                stored.generations.emplace_back(group(id).generation(), bytes);
            else
                stored.point.lesserGenerations += bytes;
        }
        const auto largest = std::ranges::max_element(picture.generations, {}, &Generation::footprint);
        // The largest of many estimates would be an overestimate, so only good ones count.
        if (largest != picture.generations.end() && largest->measure.keys.value >= fewestKeysToStore &&
            largest->measure.bytes &&
            largest->measure.bytes->margin.value_or(largest->footprint) < largest->footprint * 0.03)
            news.largest = {largest->id.version, largest->measure.keys.value, largest->footprint};
    }
}

void Timeline::restore(const Archive& archive) {
    // Ids go by the order of birth, so those given so far are given again after the stored ones.
    const std::vector<GroupId> groups = std::exchange(m_groups, {});
    m_ids.clear();
    std::vector<Point> recent = std::exchange(m_points, {});
    for (const auto& [stored, generations] : archive.points) {
        if (!recent.empty() && stored.unixTime >= recent.front().unixTime)
            break;
        // A second window's first point is no gap, because the first window was watching.
        const bool afterGap =
            stored.afterGap && !m_points.empty() && stored.unixTime - m_points.back().unixTime > sameMoment;
        Point& point = m_points.emplace_back(stored);
        point.afterGap = afterGap;
        for (const auto& generation : generations | std::views::reverse)
            point.layers.emplace_back(admit(GroupId::of(generation.first)), generation.second);
    }
    if (!recent.empty() && !m_points.empty())
        recent.front().afterGap = recent.front().unixTime - m_points.back().unixTime > sameMoment;
    m_interrupted = m_interrupted && !recent.empty();
    for (const GroupId& known : groups)
        admit(known);
    for (Point& point : recent) {
        for (auto& [id, bytes] : point.layers)
            id = admit(groups[id]);
        m_points.push_back(std::move(point));
    }
    for (const Event& event : archive.events) {
        const auto same = [&](const Event& other) {
            return other.kind == event.kind && other.subject == event.subject && other.family == event.family &&
                   std::abs(other.unixTime - event.unixTime) < sameMoment;
        };
        if (std::ranges::none_of(m_events, same))
            addEvent(event);
    }
}

void Timeline::setPurges(const PurgeLog& log) {
    std::erase_if(m_events, [](const Event& event) { return event.kind == Event::Kind::Purge; });
    for (const Report& report : log.entries | std::views::take(mostEvents / 2))
        addEvent({.unixTime = report.unixTime, .kind = Event::Kind::Purge});
}

void Timeline::addEvent(const Event& event) {
    m_events.insert(std::ranges::upper_bound(m_events, event.unixTime, {}, &Event::unixTime), event);
    if (m_events.size() > mostEvents)
        m_events.erase(m_events.begin());
}

std::vector<Timeline::Point> Timeline::points(double since, std::size_t most) const {
    const std::span range(std::ranges::lower_bound(m_points, since, {}, &Point::unixTime), m_points.end());
    if (range.size() <= most)
        return {range.begin(), range.end()};
    const double width =
        std::exp2(std::ceil(std::log2((range.back().unixTime - range.front().unixTime) / static_cast<double>(most))));
    return only(range, survivorsAtWidth(range, width));
}

std::optional<Timeline::LayerId> Timeline::idOf(const GroupId& group) const {
    const auto found = m_ids.find(group);
    return found == m_ids.end() ? std::nullopt : std::optional(found->second);
}

Timeline::LayerId Timeline::admit(const GroupId& group) {
    const auto [entry, added] = m_ids.try_emplace(group, static_cast<LayerId>(m_groups.size()));
    if (added)
        m_groups.push_back(group);
    return entry->second;
}

} // namespace tidemark
