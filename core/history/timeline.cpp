#include "core/history/timeline.h"

#include "core/text/format.h"
#include "core/text/tr.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace tidemark {
namespace {

constexpr std::size_t mostPoints = 8000;
constexpr std::size_t mostEvents = 2000;
constexpr std::size_t mostLayersPerPoint = 16;
constexpr double longestStep = 10;

/// Keeps the peak of each interval of `width` seconds. Intervals are fixed in time, so the result does not shimmer
/// as points are added. The points on both sides of a gap, and the newest, always stay.
std::vector<Timeline::Point> thinned(std::span<const Timeline::Point> points, double width) {
    std::vector<Timeline::Point> kept;
    const Timeline::Point* peak = nullptr;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Timeline::Point& point = points[i];
        const bool edge = i == 0 || point.afterGap || i + 1 == points.size() || points[i + 1].afterGap;
        if (peak != nullptr && (edge || std::floor(peak->unixTime / width) != std::floor(point.unixTime / width)))
            kept.push_back(*std::exchange(peak, nullptr));
        if (edge)
            kept.push_back(point);
        else if (peak == nullptr || point.used > peak->used)
            peak = &point;
    }
    return kept;
}

double widthFor(std::span<const Timeline::Point> points, std::size_t count) {
    const double span = points.back().unixTime - points.front().unixTime;
    return std::exp2(std::ceil(std::log2(std::max(span / static_cast<double>(count), 0.25))));
}

} // namespace

QString Timeline::Event::label() const {
    const std::array labels{Tr::tr("deploy %1"), Tr::tr("rollback to %1"), Tr::tr("purge%1"), Tr::tr("limit %1")};
    return labels.at(static_cast<std::size_t>(kind)).arg(printable(subject));
}

void Timeline::add(const Picture& picture, double unixTime) {
    if (!m_points.empty() && unixTime <= m_points.back().unixTime)
        return;
    Point point{.unixTime = unixTime,
                .afterGap = !m_points.empty() && (m_interrupted || unixTime - m_points.back().unixTime > longestStep),
                .limit = picture.memory.limit,
                .rates = picture.seen.rates};
    m_interrupted = false;

    // The picture lists the newest first, and the oldest belongs at the bottom.
    for (auto generation = picture.generations.rbegin(); generation != picture.generations.rend(); ++generation)
        point.layers.emplace_back(admit({.kind = KeyKind::Generation, .name = generation->version}),
                                  generation->measure.byteCount());
    for (std::size_t i = 0; picture.generations.empty() && i < std::min(picture.prefixes.size(), mostLayersPerPoint);
         ++i)
        if (const auto& [prefix, measure] = picture.prefixes[i]; !prefix.empty())
            point.layers.emplace_back(admit({.kind = KeyKind::Other, .name = prefix}), measure.byteCount());
    // The generation in use matters even while it is the smallest.
    const std::size_t inUse = std::min<std::size_t>(point.layers.size(), picture.generations.empty() ? 0 : 3);
    std::reverse(point.layers.begin(), point.layers.end());
    std::stable_sort(point.layers.begin() + static_cast<std::ptrdiff_t>(inUse), point.layers.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    for (; point.layers.size() > mostLayersPerPoint; point.layers.pop_back())
        point.lesserGenerations += point.layers.back().second;
    point.layers.shrink_to_fit();
    if (picture.memory.used)
        point.used = static_cast<double>(*picture.memory.used);
    else
        for (const auto& [id, measure] : picture.seen.census)
            point.used += measure.byteCount();

    noteChanges(picture, m_points.empty() || point.afterGap ? unixTime : m_points.back().unixTime);
    m_points.push_back(std::move(point));
    if (m_points.size() > mostPoints) {
        const auto older = std::span(m_points).first(mostPoints * 3 / 4);
        std::vector<Point> kept = thinned(older, widthFor(older, mostPoints / 2));
        kept.insert(kept.end(), m_points.begin() + std::ssize(older), m_points.end());
        m_points = std::move(kept);
    }
}

void Timeline::noteChanges(const Picture& picture, double unixTime) {
    if (picture.seen.gap)
        return;
    const auto maxMemory = picture.seen.server.maxMemory;
    if (m_maxMemory && maxMemory && m_maxMemory != maxMemory)
        addEvent({unixTime, Event::Kind::Limit,
                  (*maxMemory == 0 ? Tr::tr("off") : sizeText(static_cast<double>(*maxMemory))).toStdString()});
    m_maxMemory = maxMemory;
    if (!picture.seen.walked || (picture.seen.evidence.doubt && picture.seen.evidence.doubt->kind == Doubt::Kind::Ids))
        return;
    std::map<Bytes, State> states;
    for (const Generation& generation : picture.generations) {
        const Verdict& verdict = generation.verdict;
        states[generation.version] = verdict.state;
        if (!m_states || (verdict.idle && !verdict.quietIn))
            continue;
        const auto before = m_states->find(generation.version);
        if (before == m_states->end())
            addEvent({unixTime, Event::Kind::Deploy, generation.version});
        else if (before->second == State::Dead && verdict.idle && verdict.state != State::Dead) {
            // One stray read makes a generation live, which is not yet a rollback.
            if (verdict.state == State::Current)
                addEvent({unixTime - std::min(*verdict.idle, longestStep), Event::Kind::Rollback, generation.version});
            else
                states[generation.version] = State::Dead;
        }
    }
    m_states = std::move(states);
}

void Timeline::addEvent(Event event) {
    m_events.push_back(std::move(event));
    if (m_events.size() > mostEvents)
        m_events.erase(m_events.begin());
}

std::vector<Timeline::Point> Timeline::points(double since, std::size_t most) const {
    const std::span range(std::ranges::lower_bound(m_points, since, {}, &Point::unixTime), m_points.end());
    if (range.size() <= most)
        return {range.begin(), range.end()};
    return thinned(range, widthFor(range, most));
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
