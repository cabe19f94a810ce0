#include "core/health/picture.h"

#include "core/text/format.h"
#include "core/text/tr.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

Memory memoryOf(const Observation& seen, const Rules& rules) {
    const auto limitOf = [](const ServerInfo& info) { return info.maxMemory > 0 ? info.maxMemory : std::nullopt; };
    Memory memory{.used = seen.server.usedMemory,
                  .limit = rules.limit ? *rules.limit * std::ssize(seen.primaries) : limitOf(seen.server),
                  .limitIsTyped = rules.limit.has_value(),
                  .redLine = rules.redLine,
                  .evicts = seen.server.hasKeysToEvict(),
                  .refusing = seen.rates.refusedWrites > 0};
    for (const ServerInfo& node : seen.primaries) {
        if (!node.usedMemory)
            continue;
        memory.refusing =
            memory.refusing || (limitOf(node) && node.usedMemory > node.maxMemory && !node.hasKeysToEvict());
        memory.nodes.push_back({.address = node.address,
                                .used = static_cast<double>(*node.usedMemory),
                                .limit = rules.limit ? rules.limit : limitOf(node),
                                .keys = node.database(seen.database).keys,
                                .replicas = node.replicas.size()});
    }
    return memory;
}

void spreadOverNodes(const Generation& generation, std::vector<NodeLoad>& nodes) {
    for (NodeLoad& node : nodes) {
        const auto share = generation.measure.shareByNode.find(node.address);
        const double bytes = share == generation.measure.shareByNode.end() ? 0 : generation.footprint * share->second;
        node.generationBytes += bytes;
        node.deadBytes += generation.verdict.state == State::Dead ? bytes : 0;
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

/// Generations in use would swap places with every reading, so among them the name decides.
bool comesFirst(const Generation& a, const Generation& b) {
    const auto order = [](const Generation& g) {
        const bool quiet = g.verdict.state != State::Current && g.verdict.state != State::Live;
        return std::pair(g.verdict.state, quiet ? g.verdict.idle.value_or(0) : 0);
    };
    if (order(a) != order(b))
        return order(a) < order(b);
    return std::pair(a.version.size(), BytesView(a.version)) > std::pair(b.version.size(), BytesView(b.version));
}

} // namespace

const NodeLoad* Memory::fullest() const {
    const auto found = std::ranges::max_element(nodes, {}, &NodeLoad::ratio);
    return found != nodes.end() && found->limit ? &*found : nullptr;
}

std::optional<double> Memory::ratio() const {
    return fullest() != nullptr ? fullest()->ratio() : std::nullopt;
}

QString Memory::ratioText() const {
    return fullnessText(ratio().value_or(0), redLine);
}

const Generation* Picture::find(BytesView version) const {
    const auto found = std::ranges::find(generations, version, &Generation::version);
    return found == generations.end() ? nullptr : &*found;
}

std::vector<Bytes> Picture::versions() const {
    std::vector<Bytes> all;
    std::ranges::transform(generations, std::back_inserter(all), &Generation::version);
    return all;
}

std::vector<Bytes> Picture::versions(State state) const {
    std::vector<Bytes> found;
    for (const Generation& generation : generations)
        if (generation.verdict.state == state)
            found.push_back(generation.version);
    return found;
}

std::vector<Bytes> Picture::withoutKeys(const std::set<Bytes>& names) const {
    std::vector<Bytes> missing;
    std::ranges::copy_if(names, std::back_inserter(missing),
                         [this](const Bytes& name) { return find(name) == nullptr; });
    return missing;
}

double Picture::footprint(State state) const {
    double bytes = 0;
    for (const Generation& generation : generations)
        bytes += generation.verdict.state == state ? generation.footprint : 0;
    return bytes;
}

QString Picture::reason(const Generation& generation) {
    const auto& inUse = generation.measure.inUse;
    if (generation.verdict.state != State::Live)
        return generation.verdict.reason;
    QString count = Tr::tr("some keys");
    if (inUse && inUse->value >= 1)
        count = inUse->isExact() ? keysText(inUse->value) : '~' + keysText(inUse->value);
    return Tr::tr("%1 in use; %2").arg(count, generation.verdict.reason);
}

Picture compose(Observation observation, const Rules& rules) {
    Picture picture{.seen = std::move(observation), .rules = rules};
    Observation& seen = picture.seen;
    picture.memory = memoryOf(seen, rules);
    if (picture.memory.used)
        fitToUsedMemory(seen.census, static_cast<double>(*picture.memory.used));

    if (!seen.walked && missesGiants(seen.server, seen.database, seen.census))
        for (auto& [id, measure] : seen.census)
            if (measure.bytes)
                measure.bytes->margin.reset();

    std::erase_if(seen.evidence.generations, [&](const auto& entry) {
        return !seen.census.contains({.kind = KeyKind::Generation, .name = entry.first});
    });
    Verdicts verdicts = judge(seen.evidence, rules);
    const double perKey = overheadPerKey(seen.server, seen.database, seen.census);
    picture.kept = picture.other = {.bytes = Figure()};
    double accounted = 0;
    bool anySized = seen.census.empty();
    for (const auto& [id, measure] : seen.census) {
        accounted += std::round(measure.byteCount());
        anySized = anySized || measure.bytes;
        if (id.kind == KeyKind::Generation) {
            picture.generations.push_back(
                {.version = id.name,
                 .measure = measure,
                 .verdict = std::move(verdicts[id.name]),
                 .footprint = measure.bytes ? measure.byteCount() + perKey * measure.keys.value : 0});
        } else if (id.kind == KeyKind::Kept) {
            picture.kept = measure;
        } else {
            picture.other += measure;
            picture.prefixes.emplace_back(id.name, measure);
        }
    }
    for (const Generation& generation : picture.generations)
        spreadOverNodes(generation, picture.memory.nodes);
    std::ranges::sort(picture.generations, comesFirst);
    std::ranges::stable_sort(picture.prefixes, std::greater(), [](const auto& prefix) {
        return std::pair(prefix.second.byteCount(), prefix.second.keys.value);
    });
    if (picture.memory.used && anySized)
        picture.overhead = std::max(0.0, static_cast<double>(*picture.memory.used) - accounted);
    return picture;
}

} // namespace tidemark
