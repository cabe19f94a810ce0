#include "core/history/stack.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/model/wording.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::size_t chartPoints = 300;

/// The layers that are in use now, then the largest. Returns them oldest first.
std::vector<Timeline::LayerId> chooseLayers(const Stack& stack, const Timeline& timeline, const Picture& picture,
                                            bool& needsOlder) {
    std::map<Timeline::LayerId, double> peaks;
    const bool anyGeneration = std::ranges::any_of(stack.points, [&](const Timeline::Point& point) {
        return !point.layers.empty() && timeline.group(point.layers.front().first).kind == KeyKind::Generation;
    });
    const KeyKind shown = anyGeneration ? KeyKind::Generation : KeyKind::Other;
    for (const Timeline::Point& point : stack.points) {
        needsOlder = needsOlder || point.lesserGenerations > 0;
        for (const auto& [id, bytes] : point.layers)
            if (timeline.group(id).kind == shown && bytes > 0)
                peaks[id] = std::max(peaks[id], bytes);
    }
    std::vector<std::tuple<bool, double, Timeline::LayerId>> ranked;
    for (const auto& [id, peak] : peaks) {
        const Generation* generation =
            shown == KeyKind::Generation ? picture.find(timeline.group(id).generation()) : nullptr;
        const bool inUse = generation != nullptr && generation->verdict.state <= State::Live;
        // Generations of about one size would otherwise swap in and out as their estimates move.
        ranked.emplace_back(inUse, std::floor(std::log2(peak)), id);
    }
    std::ranges::sort(ranked, std::greater());
    needsOlder = shown == KeyKind::Generation && (needsOlder || ranked.size() > Stack::mostLayers - 1);
    ranked.resize(std::min(ranked.size(), Stack::mostLayers - (needsOlder ? 2 : 1)));
    std::vector<Timeline::LayerId> ids;
    std::ranges::transform(ranked, std::back_inserter(ids), [](const auto& entry) { return std::get<2>(entry); });
    std::ranges::sort(ids);
    return ids;
}

} // namespace

LayerLook lookOf(const GroupId& group, const Timeline& timeline, const Picture& picture) {
    LayerLook look{
        .fill = LayerLook::Fill::Coloured, .id = timeline.idOf(group).value_or(0), .name = versionText(group.name)};
    if (group.kind != KeyKind::Generation) {
        look.name = prefixText(group.name);
        return look;
    }
    const Generation* generation = picture.find(group.generation());
    look.name = generation != nullptr ? generation->name : look.name;
    look.note = generation != nullptr ? stateText(generation->verdict.state).toLower() : Tr::tr("gone");
    if (generation == nullptr || generation->verdict.state == State::Dead)
        look.fill = LayerLook::Fill::Dead;
    return look;
}

Stack stackOf(const Timeline& timeline, const Picture& picture, double since) {
    Stack stack{.points = timeline.points(since, chartPoints)};
    if (stack.points.empty())
        return stack;
    std::ranges::copy_if(timeline.events(), std::back_inserter(stack.events),
                         [&](const Event& event) { return event.unixTime >= stack.points.front().unixTime; });
    bool needsOlder = false;
    const std::vector<Timeline::LayerId> ids = chooseLayers(stack, timeline, picture, needsOlder);

    const std::vector<double> zeros(stack.points.size());
    stack.layers.push_back({{.fill = LayerLook::Fill::Rest, .name = Tr::tr("other")}, zeros});
    const bool allDead = std::ranges::all_of(picture.generations, [&](const Generation& generation) {
        return generation.verdict.state == State::Dead ||
               std::ranges::find(ids, timeline.idOf(GroupId::of(generation.id))) != ids.end();
    });
    if (needsOlder)
        stack.layers.push_back({{.fill = allDead ? LayerLook::Fill::OlderDead : LayerLook::Fill::Older,
                                 .name = Tr::tr("older"),
                                 .note = allDead ? Tr::tr("dead") : QString()},
                                zeros});
    const std::size_t first = stack.layers.size();
    for (const Timeline::LayerId id : ids)
        stack.layers.push_back({lookOf(timeline.group(id), timeline, picture), zeros});

    for (std::size_t i = 0; i < stack.points.size(); ++i) {
        const Timeline::Point& point = stack.points[i];
        double older = point.lesserGenerations;
        for (const auto& [id, bytes] : point.layers) {
            if (const auto chosen = std::ranges::find(ids, id); chosen != ids.end())
                stack.layers[first + (chosen - ids.begin())].bytes[i] = bytes;
            else if (timeline.group(id).kind == KeyKind::Generation)
                older += bytes;
        }
        if (needsOlder)
            stack.layers[1].bytes[i] = older;
        double rest = point.used;
        for (const Stack::Layer& layer : stack.layers)
            rest -= layer.bytes[i];
        stack.layers[0].bytes[i] = std::max(0.0, rest);
    }
    return stack;
}

} // namespace tidemark
