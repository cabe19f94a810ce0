#include "core/sizing/live_sizing.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <cmath>

namespace tidemark {
namespace {

/// What one family asks of memory.
struct Demand {
    const Family* family = nullptr;
    KnownGeneration largest;
    const Generation* largestPresent = nullptr;
    bool fromHistory = true;
    double pinned = 0; ///< as if each were of the largest size
    double extra = 0;  ///< what must stay beyond that and a deploy's two generations
    double growth = 0;
};

Demand demandOf(std::span<const Generation> members, const Past& past) {
    constexpr double sameSize = 0.95; // the history has seen the present generations too, at their highest estimates
    const Generation& present = *std::ranges::max_element(members, {}, &Generation::footprint);
    const KnownGeneration* known = past.largestOf(present);
    const bool fromHistory = known != nullptr && present.footprint < known->footprint * sameSize;
    Demand demand{&present.id.family,
                  fromHistory ? *known
                              : KnownGeneration{present.id.version, present.measure.keys.value, present.footprint},
                  &present, fromHistory};
    double staying = 0;
    std::optional<double> current;
    for (const Generation& member : members) {
        const Verdict& verdict = member.verdict;
        if (verdict.state == State::Dead || verdict.awaitsFork)
            demand.extra += std::max(0.0, member.footprint - member.removable.bytes);
        else if (verdict.deadIn) // a neighbour, which a deploy does not replace
            demand.extra += member.footprint;
        else
            staying += member.footprint;
        demand.pinned += verdict.state == State::Pinned ? demand.largest.footprint : 0;
        if (verdict.state == State::Current)
            current = current.value_or(0) + member.footprint;
    }
    demand.extra += std::max(0.0, staying - demand.pinned - 2 * demand.largest.footprint);
    demand.growth = current ? std::max(0.0, demand.largest.footprint - *current) : 0;
    return demand;
}

/// All families are taken to deploy at once, except those that have been seen to deploy twice or more.
double deployedTogether(const std::vector<Demand>& demands, const Past& past) {
    constexpr double apart = 1800;
    std::map<Family, int> deploys;
    for (const auto& [unixTime, family] : past.deploys)
        ++deploys[family];
    double always = 0;
    std::map<Family, double> watched;
    for (const Demand& demand : demands) {
        const auto seen = deploys.find(*demand.family);
        (seen != deploys.end() && seen->second >= 2 ? watched[*demand.family] : always) += demand.largest.footprint;
    }
    double most = 0;
    for (const auto& [family, bytes] : watched)
        most = std::max(most, bytes);
    double sum = 0;
    std::set<Family> together;
    for (double last = never; const auto& [unixTime, family] : past.deploys) {
        if (unixTime - std::exchange(last, unixTime) > apart) {
            together.clear();
            sum = 0;
        }
        if (watched.contains(family) && together.insert(family).second)
            sum += watched[family];
        most = std::max(most, sum);
    }
    return always + most;
}

/// A hash tag can put all of a generation on one node.
double largestNodeShare(const Picture& picture, const std::vector<Demand>& demands, double total) {
    double most = 1 / static_cast<double>(std::max<std::size_t>(1, picture.server.primaries.size()));
    std::map<QString, double> shares;
    for (const Demand& demand : demands)
        if (demand.largestPresent != nullptr && most < 1)
            for (const auto& [node, share] : demand.largestPresent->measure.shareByNode)
                most = std::max(most, shares[node] += share * demand.largest.footprint / total);
    return std::min(most, 1.0);
}

void describeBasis(const Picture& picture, const Demand& main, std::size_t families, LiveSizing& live) {
    live.basis = (main.fromHistory ? Tr::tr("%1, the largest generation in the history")
                                   : Tr::tr("%1, the largest generation on the server"))
                     .arg(versionText(live.version));
    if (families > 1)
        live.basis =
            Tr::tr("the largest generation of each of %1 families").arg(countText(static_cast<double>(families)));
    if (picture.server.primaries.size() > 1)
        live.basis += Tr::tr(", for a node that holds %1 of it").arg(percentText(live.nodeShare));
    if (std::ranges::any_of(picture.databases, [&](const DatabaseLoad& database) {
            return database.number != picture.keyspace.database &&
                   !(database.picture && database.picture->rules.accepted);
        }))
        live.basis += Tr::tr(" (databases with no accepted layout count as other memory)");
    live.input.atLeast = picture.server.gap.has_value();
    if (main.fromHistory || main.largestPresent->verdict.isQuiet())
        return;
    if (picture.memory.refusing || picture.server.rates.evicted > 0) {
        live.input.atLeast = true;
        live.basis += Tr::tr(", which the limit has cut short");
    } else if (isWarmingUp(picture, *main.largestPresent)) {
        live.input.atLeast = true;
        live.basis += Tr::tr(", which is still warming up");
    }
}

} // namespace

bool isWarmingUp(const Picture& picture, const Generation& generation) {
    const Picture& there = picture.of(generation.id.family.database);
    double keys = 0;
    for (const FamilyLoad& family : there.families)
        keys += there.families.size() > 1 ? there.generations[family.first].measure.keys.value : 0;
    const auto growth = there.server.rates.keyGrowth;
    return growth && *growth * 60 > std::max(keys, generation.measure.keys.value) * 0.02;
}

std::optional<std::int64_t> limitPerNode(const Picture& picture) {
    if (picture.rules.limit || !picture.memory.limit)
        return picture.rules.limit;
    return std::ranges::min_element(picture.server.primaries, {}, &ServerInfo::maxMemory)->maxMemory;
}

std::optional<LiveSizing> sizeFromServer(const Picture& picture, const Past& past) {
    std::vector<Demand> demands;
    demands.reserve(picture.families.size());
    for (std::size_t family = 0; family < picture.families.size(); ++family)
        demands.push_back(demandOf(picture.membersOf(family), past));
    if (demands.empty())
        for (const auto& [family, known] : past.largest)
            demands.push_back({&family.first, known});
    Demand sum;
    for (const Demand& demand : demands) {
        sum.largest.keys += demand.largest.keys;
        sum.largest.footprint += demand.largest.footprint;
        sum.pinned += demand.pinned;
        sum.extra += demand.extra;
        sum.growth += demand.growth;
    }
    const double bytes = sum.largest.footprint;
    if (bytes <= 0)
        return std::nullopt;
    const Demand& main = *std::ranges::max_element(demands, {}, [](const Demand& d) { return d.largest.footprint; });
    const double share = largestNodeShare(picture, demands, bytes);
    const double together = deployedTogether(demands, past);
    LiveSizing live{.input = {.keys = std::ceil(sum.largest.keys * share),
                              .keyBytes = bytes / sum.largest.keys,
                              .generations = 1 + std::ceil((together + sum.pinned) / bytes * 100 - 1e-6) / 100,
                              .limit = limitPerNode(picture)},
                    .version = main.largest.version,
                    .nodeShare = share,
                    .deployBytes = together * share,
                    .growth = sum.growth * share};
    for (const DatabaseLoad& database : picture.databases)
        live.input.otherBytes += picture.memory.nodes.empty() ? database.unversioned.byteCount() : 0;
    for (const NodeLoad& node : picture.memory.nodes)
        live.input.otherBytes = std::max(live.input.otherBytes, node.used - node.generationBytes);
    live.input.otherBytes += sum.extra * share;
    describeBasis(picture, main, demands.size(), live);
    return live;
}

} // namespace tidemark
