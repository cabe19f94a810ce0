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
constexpr std::size_t mostSizesStored = 300;
// Two windows on one connection store the same things, up to this far apart.
constexpr double sameMoment = longestStep;

std::vector<Timeline::Point> only(std::span<const Timeline::Point> points, const std::vector<bool>& wanted) {
    std::vector<Timeline::Point> kept;
    for (std::size_t i = 0; i < points.size(); ++i)
        if (wanted[i])
            kept.emplace_back(points[i]).afterGap = points[i].afterGap && i > 0 && wanted[i - 1];
    return kept;
}

/// Prefixes are parts of key names, and so are the "versions" of a layout that catches ids. Neither is stored.
bool isStorable(const Generation& generation, const Picture& picture) {
    return generation.measure.keys.value >= fewestKeysToStore &&
           !picture.of(generation.id.family.database).keyspace.evidence.catchesIds();
}

} // namespace

Archive Timeline::add(const Picture& picture, double unixTime) {
    if (!m_points.empty() && unixTime <= m_points.back().unixTime)
        return {};
    Point point{.unixTime = unixTime,
                .afterGap = m_points.empty() || m_interrupted || unixTime - m_points.back().unixTime > longestStep,
                .limit = picture.memory.limit,
                .rates = picture.server.rates};
    m_interrupted = false;
    if (!m_spotter.hasLooked())
        m_estimatedSince = unixTime;

    addLayers(picture, point);
    if (picture.memory.used)
        point.used = static_cast<double>(*picture.memory.used);
    else
        for (const auto& [id, measure] : picture.census())
            point.used += measure.byteCount();

    Archive news{.events = m_spotter.changesIn(picture, point.afterGap ? unixTime : m_points.back().unixTime,
                                               [this](const GenerationId& id) { return idOf(GroupId::of(id)); })};
    for (const Event& event : news.events)
        addEvent(event);
    if (m_estimatedSince)
        reviseEstimates(point);
    if (picture.isCounted() || unixTime > m_estimatedSince.value_or(0) + longestStep)
        m_estimatedSince.reset();
    if (!m_estimatedSince)
        addStorable(picture, point, news);
    if (!news.points.empty())
        news.points.front().point.afterGap = std::exchange(m_gapToStore, false) || point.afterGap;
    else
        m_gapToStore = m_gapToStore || point.afterGap;
    m_points.push_back(std::move(point));
    if (m_points.size() % thinEvery == 0)
        m_points = only(m_points, survivorsByAge(m_points, unixTime));
    return news;
}

/// A better estimate of the same keys would otherwise look like growth.
void Timeline::reviseEstimates(const Point& better) {
    for (Point& point :
         std::span(std::ranges::lower_bound(m_points, *m_estimatedSince, {}, &Point::unixTime), m_points.end())) {
        const double scale = std::min(1.0, point.used / std::max(1.0, better.used));
        point.layers = better.layers;
        for (auto& [id, bytes] : point.layers)
            bytes *= scale;
        point.lesserGenerations = better.lesserGenerations * scale;
        point.lesserDead = better.lesserDead * scale;
    }
}

void Timeline::addLayers(const Picture& picture, Point& point) {
    constexpr std::size_t mostDatabases = 4;
    std::vector<const Generation*> shown = picture.notable();
    // The picture lists the newest first, and the oldest belongs at the bottom.
    for (const Generation* generation : shown | std::views::reverse)
        admit(GroupId::of(generation->id));
    // A generation in use matters even while it is the smallest.
    const bool few = picture.familyCount() <= 3;
    std::ranges::stable_sort(shown, std::greater(), [&](const Generation* generation) {
        const bool leads = generation - picture.membersOf(generation->family).data() < (few ? 3 : 1);
        return std::pair(leads && !generation->isStray, generation->measure.byteCount());
    });
    shown.resize(std::min(shown.size(), mostLayersPerPoint));
    std::ranges::sort(shown);
    for (const Generation& generation : picture.generations) {
        const double bytes = generation.measure.byteCount();
        if (std::ranges::binary_search(shown, &generation)) {
            point.layers.emplace_back(admit(GroupId::of(generation.id)), bytes);
        } else {
            point.lesserGenerations += bytes;
            point.lesserDead += generation.verdict.state == State::Dead ? bytes : 0;
        }
    }
    for (const auto& [prefix, measure] :
         picture.prefixes | std::views::take(picture.generations.empty() ? mostLayersPerPoint : 0))
        if (!prefix.empty())
            point.layers.emplace_back(admit({.kind = KeyKind::Other, .name = prefix}), measure.byteCount());
    std::multimap<double, int, std::greater<>> databases;
    for (const DatabaseLoad& database : picture.databases)
        if (database.number != picture.keyspace.database && database.unversioned.byteCount() > 0)
            databases.emplace(database.unversioned.byteCount(), database.number);
    for (const auto& [bytes, number] : databases | std::views::take(mostDatabases))
        point.layers.emplace_back(admit(GroupId::ofDatabase(number)), bytes);
    point.layers.shrink_to_fit();
}

void Timeline::addStorable(const Picture& picture, const Point& point, Archive& news) const {

    ArchivedPoint stored{.point = point};
    for (const auto& [id, bytes] : point.layers) {
        if (group(id).kind == KeyKind::Other)
            continue;
        const Generation* generation =
            group(id).kind == KeyKind::Generation ? picture.find(group(id).generation()) : nullptr;
        if (generation == nullptr || isStorable(*generation, picture))
            stored.generations.emplace_back(group(id).generation(), bytes);
        else
            stored.point.lesserGenerations += bytes;
    }
    if (!picture.keyspace.evidence.catchesIds())
        news.points.push_back(std::move(stored));
    const std::vector<const Generation*> notable = picture.notable();
    for (const Generation* generation : notable | std::views::take(mostSizesStored)) {
        // The largest of many estimates would be an overestimate, so only good ones count.
        const auto& bytes = generation->measure.bytes;
        if (isStorable(*generation, picture) && bytes &&
            bytes->margin.value_or(generation->footprint) < generation->footprint * 0.03)
            news.past.note({generation->id.family, generation->familyName},
                           {generation->id.version, generation->measure.keys.value, generation->footprint});
    }
}

void Timeline::restore(const Archive& archive) {
    // Ids go by the order of birth, so those given so far are given again after the stored ones.
    const std::vector<GroupId> groups = std::exchange(m_groups, {});
    m_ids.clear();
    std::vector<Point> recent = std::exchange(m_points, {});
    for (const ArchivedPoint& archived : archive.points) {
        const Point& stored = archived.point;
        if (!recent.empty() && stored.unixTime >= recent.front().unixTime)
            break;
        // A second window's first point is no gap, because the first window was watching.
        const bool afterGap =
            stored.afterGap && !m_points.empty() && stored.unixTime - m_points.back().unixTime > sameMoment;
        m_points.emplace_back(pointFrom(archived)).afterGap = afterGap;
    }
    if (!recent.empty() && !m_points.empty())
        recent.front().afterGap = recent.front().unixTime - m_points.back().unixTime > sameMoment;
    m_interrupted = m_interrupted && !recent.empty();
    for (const GroupId& known : groups)
        admit(known);
    for (Point& point : m_rebuiltPoints)
        for (auto& [id, bytes] : point.layers)
            id = admit(groups[id]);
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

void Timeline::forgetBefore(double unixTime) {
    m_points.erase(m_points.begin(), std::ranges::lower_bound(m_points, unixTime, {}, &Point::unixTime));
}

Timeline::Point Timeline::pointFrom(const ArchivedPoint& archived) {
    Point point = archived.point;
    for (const auto& [id, bytes] : archived.generations | std::views::reverse)
        point.layers.emplace_back(admit(id.version.empty() ? GroupId::ofDatabase(id.family.database) : GroupId::of(id)),
                                  bytes);
    return point;
}

void Timeline::setReconstruction(const Archive& past) {
    m_rebuiltPoints.clear();
    for (const ArchivedPoint& archived : past.points)
        m_rebuiltPoints.push_back(pointFrom(archived));
    m_rebuiltEvents = past.events;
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
