#include "core/history/stack.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/model/wording.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::size_t chartPoints = 300;

/// With many families, all that is dead is one layer.
bool sumsDead(const Picture& picture) {
    return picture.families.size() > 3 && picture.generations.size() > Stack::mostLayers;
}

bool isDeadOrGone(const GroupId& group, const Picture& picture) {
    const Generation* generation = picture.find(group.generation());
    return group.kind == KeyKind::Generation && (generation == nullptr || generation->verdict.state == State::Dead);
}

/// The layers that are in use now, then the largest. Returns other databases first, then by age.
std::vector<Timeline::LayerId> chooseLayers(const Stack& stack, const Timeline& timeline, const Picture& picture,
                                            bool& needsOlder) {
    std::map<Timeline::LayerId, double> peaks;
    const bool anyGeneration = std::ranges::any_of(stack.points, [&](const Timeline::Point& point) {
        return point.lesserGenerations > 0 || std::ranges::any_of(point.layers, [&](const auto& layer) {
                   return timeline.group(layer.first).kind == KeyKind::Generation;
               });
    });
    const KeyKind shown = anyGeneration ? KeyKind::Generation : KeyKind::Other;
    for (const Timeline::Point& point : stack.points) {
        needsOlder = needsOlder || point.lesserGenerations > (sumsDead(picture) ? point.lesserDead : 0);
        for (const auto& [id, bytes] : point.layers)
            if (const KeyKind kind = timeline.group(id).kind; (kind == shown || kind == KeyKind::Kept) && bytes > 0)
                peaks[id] = std::max(peaks[id], bytes);
    }
    std::vector<std::tuple<bool, double, Timeline::LayerId>> ranked;
    for (const auto& [id, peak] : peaks) {
        const GroupId& group = timeline.group(id);
        if (sumsDead(picture) && isDeadOrGone(group, picture))
            continue;
        const Generation* generation = group.kind == KeyKind::Generation ? picture.find(group.generation()) : nullptr;
        const bool inUse =
            group.kind == KeyKind::Kept || (generation != nullptr && generation->verdict.state <= State::Live);
        // Generations of about one size would otherwise swap in and out as their estimates move.
        ranked.emplace_back(inUse, std::floor(std::log2(peak)), id);
    }
    std::ranges::sort(ranked, std::greater());
    const std::size_t room = Stack::mostLayers - (sumsDead(picture) ? 2 : 1);
    needsOlder = shown == KeyKind::Generation && (needsOlder || ranked.size() > room);
    ranked.resize(std::min(ranked.size(), room - (needsOlder ? 1 : 0)));
    std::vector<Timeline::LayerId> ids;
    std::ranges::transform(ranked, std::back_inserter(ids), [](const auto& entry) { return std::get<2>(entry); });
    std::ranges::sort(ids, {},
                      [&](Timeline::LayerId id) { return std::pair(timeline.group(id).kind != KeyKind::Kept, id); });
    return ids;
}

/// Of the layer for the generations that have none of their own.
LayerLook lookOfOlder(const std::vector<Timeline::LayerId>& shown, const Timeline& timeline, const Picture& picture) {
    if (sumsDead(picture))
        return {.fill = LayerLook::Fill::Older, .name = Tr::tr("more, not dead")};
    const bool allDead = std::ranges::all_of(picture.generations, [&](const Generation& generation) {
        return generation.verdict.state == State::Dead ||
               std::ranges::contains(shown, timeline.idOf(GroupId::of(generation.id)));
    });
    return {.fill = allDead ? LayerLook::Fill::OlderDead : LayerLook::Fill::Older,
            .name = Tr::tr("older"),
            .note = allDead ? Tr::tr("dead") : QString()};
}

LayerLook lookOf(const GroupId& group, const Timeline& timeline, const Picture& picture) {
    LayerLook look{.fill = LayerLook::Fill::Coloured,
                   .shade = timeline.idOf(group).value_or(0) % Stack::colours,
                   .group = group,
                   .name = versionText(group.name)};
    if (group.kind != KeyKind::Generation) {
        look.name = group.kind == KeyKind::Kept ? Tr::tr("db %1").arg(group.family.database) : prefixText(group.name);
        return look;
    }
    const Generation* generation = picture.find(group.generation());
    look.name = generation != nullptr ? generation->name : look.name;
    look.note = generation != nullptr ? stateText(generation->verdict.state).toLower() : Tr::tr("gone");
    if (generation != nullptr && generation->verdict.state == State::Unsure && generation->verdict.warm)
        look.note = *generation->verdict.warm ? Tr::tr("warm") : Tr::tr("cold");
    if (isDeadOrGone(group, picture))
        look.fill = LayerLook::Fill::Dead;
    return look;
}

/// A layer keeps the colour of its birth unless an older one has it. Dead ones take turns at two hatchings.
void tellApart(std::span<Stack::Layer> layers) {
    std::set<std::size_t> taken;
    for (std::size_t dead = 0; Stack::Layer& layer : layers) {
        if (layer.look.fill == LayerLook::Fill::Dead)
            layer.look.shade = dead++ % 2;
        while (layer.look.fill == LayerLook::Fill::Coloured && !taken.insert(layer.look.shade).second)
            layer.look.shade = (layer.look.shade + 1) % Stack::colours;
    }
}

} // namespace

LayerLook Stack::lookOf(const GroupId& group, bool isDead) const {
    for (const Layer& layer : layers)
        if (layer.look.group == group)
            return layer.look;
    if (group.kind != KeyKind::Generation)
        return {};
    return {.fill = isDead ? LayerLook::Fill::OlderDead : LayerLook::Fill::Older};
}

Stack stackOf(const Timeline& timeline, const Picture& picture, double since) {
    Stack stack{.points = timeline.story(since, chartPoints)};
    if (stack.points.empty())
        return stack;
    std::ranges::copy_if(timeline.storyEvents(), std::back_inserter(stack.events),
                         [&](const Event& event) { return event.unixTime >= stack.points.front().unixTime; });
    bool needsOlder = false;
    const std::vector<Timeline::LayerId> ids = chooseLayers(stack, timeline, picture, needsOlder);

    const std::vector<double> zeros(stack.points.size());
    stack.layers.push_back({{.fill = LayerLook::Fill::Rest, .name = Tr::tr("other")}, zeros});
    const bool many = sumsDead(picture);
    if (needsOlder)
        stack.layers.push_back({lookOfOlder(ids, timeline, picture), zeros});
    const std::size_t first = stack.layers.size();
    for (const Timeline::LayerId id : ids)
        stack.layers.push_back({lookOf(timeline.group(id), timeline, picture), zeros});

    tellApart(stack.layers);
    Stack::Layer dead{{.fill = LayerLook::Fill::OlderDead, .name = Tr::tr("dead")}, zeros};
    for (std::size_t i = 0; i < stack.points.size(); ++i) {
        const Timeline::Point& point = stack.points[i];
        dead.bytes[i] = many ? point.lesserDead : 0;
        double older = point.lesserGenerations - dead.bytes[i];
        for (const auto& [id, bytes] : point.layers) {
            if (const auto chosen = std::ranges::find(ids, id); chosen != ids.end())
                stack.layers[first + (chosen - ids.begin())].bytes[i] = bytes;
            else if (timeline.group(id).kind == KeyKind::Generation)
                (many && isDeadOrGone(timeline.group(id), picture) ? dead.bytes[i] : older) += bytes;
        }
        if (needsOlder)
            stack.layers[1].bytes[i] = older;
        double rest = point.used - dead.bytes[i];
        for (const Stack::Layer& layer : stack.layers)
            rest -= layer.bytes[i];
        stack.layers[0].bytes[i] = std::max(0.0, rest);
    }
    if (std::ranges::max(dead.bytes) > 0)
        stack.layers.push_back(std::move(dead));
    return stack;
}

} // namespace tidemark
