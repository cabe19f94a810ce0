#include "core/verdict/compose.h"

#include "core/base/format.h"
#include "core/census/census.h"
#include "core/verdict/families.h"
#include "core/verdict/policy.h"
#include "core/verdict/verdict.h"

#include <cmath>
#include <numeric>

namespace tidemark {
namespace {

Memory memoryOf(const Observation& seen, const Rules& rules) {
    const auto limitOf = [](const ServerInfo& info) { return info.maxMemory > 0 ? info.maxMemory : std::nullopt; };
    Memory memory{.used = seen.server.info.usedMemory,
                  .limit = rules.limit ? *rules.limit * std::ssize(seen.server.primaries) : limitOf(seen.server.info),
                  .limitIsTyped = rules.limit.has_value(),
                  .redLine = rules.redLine,
                  .evicts = seen.server.info.hasKeysToEvict(),
                  .refusing = seen.server.rates.refusedWrites > 0};
    for (const ServerInfo& node : seen.server.primaries) {
        if (!node.usedMemory)
            continue;
        memory.refusing =
            memory.refusing || (limitOf(node) && node.usedMemory > node.maxMemory && !node.hasKeysToEvict());
        memory.nodes.push_back({.address = node.address,
                                .used = static_cast<double>(*node.usedMemory),
                                .limit = rules.limit ? rules.limit : limitOf(node),
                                .keys = node.database(seen.keyspace.database).keys,
                                .replicas = node.replicas.size()});
    }
    return memory;
}

void spreadOverNodes(const Generation& generation, std::vector<NodeLoad>& nodes) {
    for (NodeLoad& node : nodes) {
        const auto share = generation.measure.shareByNode.find(node.address);
        const double part = share == generation.measure.shareByNode.end()
                                ? static_cast<double>(generation.measure.shareByNode.empty())
                                : share->second;
        node.generationBytes += generation.footprint * part;
        node.deadBytes += generation.verdict.state == State::Dead || generation.verdict.awaitsFork
                              ? generation.removable.bytes * part
                              : 0;
    }
}

/// Estimates can come to more than the server uses, which is known to be too much.
void fitToUsedMemory(Census& census, double used) {
    double exact = 0;
    double estimated = 0;
    for (const auto& [id, measure] : census)
        (measure.bytes && measure.bytes->isExact() ? exact : estimated) += measure.byteCount();
    if (exact + estimated <= used)
        return;
    // Even exact sizes are out of date when keys have gone since they were read.
    const bool all = exact > used;
    const double factor = all ? used / (exact + estimated) : (used - exact) / estimated;
    for (auto& [id, measure] : census) {
        if (!measure.bytes || (!all && measure.bytes->isExact()))
            continue;
        const double cut = measure.bytes->value * (1 - factor);
        measure.bytes->value -= cut;
        if (measure.bytes->margin)
            measure.bytes->margin = std::max(*measure.bytes->margin, cut);
    }
}

/// Keys that stay in any case count as kept, once they are known one by one.
void setKeptKeysApart(Census& census, const Rules& rules) {
    Measure kept{.bytes = Figure()};
    for (auto& group : census) {
        const GroupId& id = group.first;
        Measure& measure = group.second;
        std::erase_if(measure.portions, [&](const auto& entry) {
            const auto& [traits, portion] = entry;
            if (!portion.keys.isExact() || fateOf(traits, id.family, rules) != KeyFate::Kept)
                return false;
            kept +=
                {.keys = portion.keys,
                 .bytes = measure.bytes ? std::optional(Figure{portion.bytes,
                                                               measure.bytes->isExact() ? 0 : std::optional<double>()})
                                        : std::nullopt};
            measure.keys.value -= portion.keys.value;
            if (measure.bytes)
                measure.bytes->value -= portion.bytes;
            measure.withoutTtl->value -= traits.expires ? 0 : portion.keys.value;
            return true;
        });
    }
    std::erase_if(census, [](const auto& entry) { return entry.second.keys.value < 0.5; });
    if (kept.keys.value > 0)
        census.try_emplace({KeyKind::Kept}, Measure{.bytes = Figure()}).first->second += kept;
}

Generation generationOf(const GenerationId& id, Measure measured, const Rules& rules, double overheadPerKey) {
    Generation generation{.id = id, .measure = std::move(measured)};
    const Measure& measure = generation.measure;
    const auto footprint = [&](double keys, double bytes) { return measure.bytes ? bytes + overheadPerKey * keys : 0; };
    generation.footprint = footprint(measure.keys.value, measure.byteCount());
    for (const auto& [traits, portion] : measure.portions) {
        const KeyFate fate = fateOf(traits, id.family, rules);
        if (fate == KeyFate::Cache || fate == KeyFate::Unanswered)
            (fate == KeyFate::Cache ? generation.removable : generation.unanswered) +=
                {portion.keys, footprint(portion.keys.value, portion.bytes), portion.examples};
    }
    if (measure.portions.empty()) // a glance has not read any key's traits; a purge's check reads them all
        generation.removable = {measure.keys, generation.footprint};
    generation.heldBytes = std::max(0.0, generation.removable.bytes - overheadPerKey * generation.removable.keys.value);
    return generation;
}

/// Leaves a usage for each of these generations, which are in the order of their ids, and no other.
void matchUsages(std::map<GenerationId, Usage>& usages, const std::vector<Generation>& generations) {
    auto next = usages.begin();
    for (const Generation& generation : generations) {
        while (next != usages.end() && next->first < generation.id)
            next = usages.erase(next);
        next = std::next(usages.try_emplace(next, generation.id));
    }
    usages.erase(next, usages.end());
}

/// Generations in use would swap places with every reading, so among them the name decides.
bool comesFirst(const Generation& a, const Generation& b) {
    const auto order = [](const Generation& g) {
        const bool quiet = g.verdict.state != State::Current && g.verdict.state != State::Live;
        return std::pair(g.verdict.state, quiet ? g.verdict.idle.value_or(0) : 0);
    };
    if (order(a) != order(b))
        return order(a) < order(b);
    return std::pair(a.id.version.size(), std::tie(a.id)) > std::pair(b.id.version.size(), std::tie(b.id));
}

/// "product" for a family that is named by the pattern "*:product_*".
BytesView withoutOuterStars(BytesView name) {
    const std::size_t first = name.find_first_not_of("*:_-./");
    return first == BytesView::npos || !name.contains('*')
               ? name
               : name.substr(first, name.find_last_not_of("*:_-./") + 1 - first);
}

/// Moves the one at `order[i]` to `i`, with no second copy of them all.
void permute(std::vector<Generation>& generations, std::vector<std::size_t> order) {
    for (std::size_t start = 0; start < order.size(); ++start) {
        std::size_t at = start;
        for (; order[at] != start; at = std::exchange(order[at], at))
            std::swap(generations[at], generations[order[at]]);
        order[at] = at;
    }
}

/// Puts the generations in the order in which they are shown, and numbers and sums their families.
void arrange(Picture& picture) {
    std::vector<Generation>& generations = picture.generations;
    std::vector<FamilyLoad> loads(picture.families.size(), {.measure = {.bytes = Figure()}});
    for (const Generation& generation : generations) {
        FamilyLoad& load = loads[generation.family];
        ++load.count;
        load.measure += generation.measure;
        load.needsAttention =
            load.needsAttention || (generation.verdict.state == State::Dead &&
                                    generation.removable.keys.value + generation.unanswered.keys.value >= 1);
    }
    // By size only roughly, or families would swap places as their estimates move.
    std::vector<std::pair<bool, int>> ranks;
    std::ranges::transform(loads, std::back_inserter(ranks), [](const FamilyLoad& load) {
        return std::pair(!load.needsAttention, -std::ilogb(load.measure.byteCount() + load.measure.keys.value + 1));
    });
    std::vector<std::size_t> order(generations.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, [&](std::size_t first, std::size_t second) {
        const Generation& a = generations[first];
        const Generation& b = generations[second];
        return a.family == b.family ? comesFirst(a, b)
                                    : std::tie(ranks[a.family], a.id.family.database, a.familyName, a.family) <
                                          std::tie(ranks[b.family], b.id.family.database, b.familyName, b.family);
    });
    permute(generations, order);
    picture.families.clear();
    picture.families.reserve(loads.size());
    picture.byId.resize(order.size());
    std::optional<std::size_t> previous;
    for (std::size_t place = 0; place < order.size(); ++place) {
        Generation& generation = generations[place];
        if (std::exchange(previous, generation.family) != generation.family)
            picture.families.emplace_back(loads[generation.family]).first = place;
        generation.family = picture.families.size() - 1;
        picture.byId[order[place]] = place;
    }
    const bool several = picture.familyCount() > 1;
    for (Generation& generation : generations)
        generation.name = (several ? printable(withoutOuterStars(generation.familyName)) + ' ' : QString()) +
                          versionText(generation.id.version);
    const auto idAt = [&](std::size_t place) -> const GenerationId& { return generations[place].id; };
    if (!std::ranges::is_sorted(picture.byId, {}, idAt)) // those of one census came in that order
        std::ranges::sort(picture.byId, {}, idAt);
}

/// Adds the generations of another database, whose keys are no longer overhead.
void takeIn(Picture& whole, const Picture& other) {
    for (const Generation& generation : other.generations) {
        whole.generations.emplace_back(generation).family += whole.families.size();
        spreadOverNodes(generation, whole.memory.nodes);
    }
    whole.families.resize(whole.families.size() + other.families.size());
    if (const auto& bytes = other.databases.front().bytes; whole.overhead && bytes)
        whole.overhead = std::max(0.0, *whole.overhead - std::round(bytes->value));
}

} // namespace

Picture compose(Observation observation, const Rules& rules) {
    Picture picture{std::move(observation), rules};
    picture.memory = memoryOf(picture, rules);
    if (picture.memory.used)
        fitToUsedMemory(picture.keyspace.census, static_cast<double>(*picture.memory.used));

    if (!picture.keyspace.walked &&
        missesGiants(picture.server.info, picture.keyspace.database, picture.keyspace.census))
        for (auto& [id, measure] : picture.keyspace.census)
            if (measure.bytes)
                measure.bytes->margin.reset();

    setKeptKeysApart(picture.keyspace.census, rules);
    const double perKey = overheadPerKey(picture.server.info, picture.keyspace.database, picture.keyspace.census);
    picture.kept = picture.other = {.bytes = Figure()};
    picture.generations.reserve(picture.keyspace.census.size());
    double accounted = 0;
    bool anySized = picture.keyspace.census.empty();
    for (auto& [id, measure] : std::exchange(picture.keyspace.census, {})) {
        accounted += std::round(measure.byteCount());
        anySized = anySized || measure.bytes;
        if (id.kind == KeyKind::Generation) {
            picture.generations.push_back(generationOf(id.generation(), std::move(measure), rules, perKey));
        } else if (id.kind == KeyKind::Kept) {
            picture.kept = measure;
        } else {
            picture.other += measure;
            picture.prefixes.emplace_back(id.name, measure);
        }
    }
    matchUsages(picture.keyspace.evidence.generations, picture.generations);
    picture.families.resize(findFamilies(picture.generations, picture.keyspace.evidence, picture.namedCurrent()));
    judge(picture);
    for (const Generation& generation : picture.generations)
        spreadOverNodes(generation, picture.memory.nodes);
    arrange(picture);
    Measure unversioned = picture.kept;
    unversioned += picture.other;
    Measure total = unversioned;
    for (const FamilyLoad& family : picture.families)
        total += family.measure;
    if (total.keys.value > 0)
        picture.databases.push_back(
            {picture.keyspace.database, std::llround(total.keys.value), total.bytes, unversioned});
    std::ranges::stable_sort(picture.prefixes, std::greater(), [](const auto& prefix) {
        return std::pair(prefix.second.byteCount(), prefix.second.keys.value);
    });
    if (picture.memory.used && anySized)
        picture.overhead = std::max(0.0, static_cast<double>(*picture.memory.used) - accounted);
    picture.plan = planPurge(picture, {});
    return picture;
}

Picture compose(const Picture& picture, const Rules& rules) {
    Observation seen{picture.server, picture.keyspace};
    seen.keyspace.census = picture.census();
    return compose(std::move(seen), rules);
}

Picture withOtherDatabases(Picture own, std::vector<Picture> others) {
    if (std::ranges::all_of(own.server.info.databases, [&](const auto& entry) {
            return entry.first == own.keyspace.database || entry.second.keys == 0;
        }))
        return own;
    Picture whole = own;
    whole.databases.clear();
    whole.home = std::make_shared<const Picture>(own);
    others.insert(others.begin(), std::move(own));
    Plan accepted;
    Plan proposed;
    for (Picture& other : others) {
        (other.plan.hold == Plan::Hold::Acceptance ? proposed : accepted) += other.plan;
        if (other.databases.empty())
            continue;
        DatabaseLoad& load = whole.databases.emplace_back(other.databases.front());
        if (load.number != whole.keyspace.database)
            takeIn(whole, other);
        load.picture =
            load.number == whole.keyspace.database ? whole.home : std::make_shared<const Picture>(std::move(other));
    }
    for (const auto& [number, counts] : whole.server.info.databases)
        if (counts.keys > 0 && std::ranges::count(whole.databases, number, &DatabaseLoad::number) == 0)
            whole.databases.push_back(
                {.number = number, .keys = counts.keys, .unversioned = {.keys = {static_cast<double>(counts.keys)}}});
    std::ranges::sort(whole.databases, {}, &DatabaseLoad::number);
    arrange(whole);
    // A layout that has yet to be accepted is offered for review once there is nothing else to offer.
    const auto offers = [](const Plan& plan) { return !plan.doomed.empty() || !plan.heldBack.empty(); };
    whole.plan = std::move(offers(accepted) || (whole.rules.accepted && !offers(proposed)) ? accepted : proposed);
    for (auto* generations : {&whole.plan.doomed, &whole.plan.heldBack})
        for (Generation& generation : *generations)
            generation.name = whole.find(generation.id)->name;
    return whole;
}

} // namespace tidemark
