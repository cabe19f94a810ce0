#include "core/census/census.h"

#include <bit>
#include <cmath>

namespace tidemark {
namespace {

void addPortions(Measure& measure, const GroupTally& tally, bool withRepeats) {
    measure.portions.clear();
    double weights = 0;
    for (const auto& [traits, part] : tally.portions) {
        const Figure keys = shareOf(measure.keys.value, part.keys, tally.ttlsRead, withRepeats);
        const double weight = keys.value * (part.sizes.count() > 0 ? part.sizes : tally.sizes).mean().value;
        measure.portions[traits] = {keys, weight, part.examples};
        weights += weight;
    }
    for (auto& [traits, portion] : measure.portions)
        portion.bytes = weights > 0 ? measure.byteCount() * portion.bytes / weights : 0;
}

void addShares(Measure& measure, const GroupTally& tally, bool withRepeats) {
    for (const auto& [node, count] : tally.keysByNode)
        measure.shareByNode[node] = static_cast<double>(count) / static_cast<double>(tally.keys);
    if (tally.ttlsRead > 0) {
        const std::int64_t lasting = std::llround(tally.ttls.back());
        std::ranges::transform(tally.ttls, measure.ttlShares.begin(),
                               [&](double count) { return count / static_cast<double>(tally.ttlsRead); });
        measure.withoutTtl = shareOf(measure.keys.value, lasting, tally.ttlsRead, withRepeats);
        if (lasting < tally.ttlsRead)
            measure.lastExpiry = tally.lastExpiry;
        addPortions(measure, tally, withRepeats);
    }
    measure.names = tally.names ? tally.names : measure.names;
    measure.stamps = tally.stamps ? tally.stamps : measure.stamps;
    if (tally.usesRead > 0)
        measure.inUse = shareOf(measure.keys.value, tally.inUse, tally.usesRead, withRepeats);
}

std::optional<Figure> meanSize(const GroupTally& tally, bool whole) {
    if (tally.sizes.count() == 0)
        return whole && tally.sizesGone == tally.keys ? std::optional(Figure()) : std::nullopt;
    if (!whole)
        return tally.sizes.mean();
    const auto keys = static_cast<double>(tally.keys);
    const auto later = static_cast<double>(tally.laterKeys);
    if (tally.sizes.count() + tally.sizesGone < tally.keys - tally.laterKeys) // some could not be measured
        return tally.sizes.mean();
    Figure sum = tally.sizes.sum();
    if (tally.laterKeys > 0) {
        const auto measured = static_cast<double>(tally.laterSizes.count());
        sum +=
            Figure{.value = later} * (measured > 0 ? tally.laterSizes.mean(1 - measured / later) : tally.sizes.mean());
    }
    return sum * Figure{.value = 1 / keys};
}

const GroupTally& groupIn(const Tally& tally, const GroupId& id) {
    static const GroupTally none;
    const auto found = tally.groups.find(id);
    return found == tally.groups.end() ? none : found->second;
}

struct Count {
    double value = 0;
    double variance = 0;
};

/// Weighs the walked count, which the drift has blurred, against the drawn one.
Count weigh(const GroupId& id, const Tally& walk, const Tally& draw, const Drift& drift) {
    constexpr double contradiction = 4.5; // standard deviations
    const auto walked = static_cast<double>(groupIn(walk, id).keys);
    const auto total = static_cast<double>(drift.totalKeys);
    double growth = std::min(drift.added, walked + 1) / 4;
    if (id.kind == KeyKind::Generation)
        growth = drift.addedWhileInUse.contains(id) ? drift.addedWhileInUse.at(id) : drift.added;
    const double blur = (std::min(drift.removed, walked) + growth) / 2;
    if (draw.keys == 0)
        return {.value = walked, .variance = blur * blur};

    const auto n = static_cast<double>(draw.keys);
    const auto found = static_cast<double>(groupIn(draw, id).keys);
    const double drawn = total * found / n;
    const auto varianceAt = [&](double hits) {
        const double share = (std::min(hits, n) + 2) / (n + 4);
        return total * total * share * (1 - share) / n;
    };
    const double drawnVariance = varianceAt(found);
    const double expectedVariance = varianceAt(walked * n / std::max(total, 1.0));
    if (walked == 0 ||
        std::abs(drawn - walked) > contradiction * std::sqrt(std::max(drawnVariance, expectedVariance) + blur * blur))
        return {.value = drawn, .variance = drawnVariance};
    const double weight = blur == 0 ? 0 : blur * blur / (blur * blur + drawnVariance);
    return {.value = walked + weight * (drawn - walked), .variance = weight * drawnVariance};
}

/// Keys that the walk saw keep its mean size; those added since have the draw's.
std::optional<Figure> carriedBytes(const Figure& keys, const GroupTally& walked, const GroupTally& drawn) {
    const auto oldMean = walked.keys > 0 ? meanSize(walked, true) : std::nullopt;
    const auto newMean = meanSize(drawn, false);
    if (!oldMean)
        return newMean ? std::optional(keys * *newMean) : std::nullopt;
    const double added = keys.value - static_cast<double>(walked.keys);
    Figure bytes = keys * *oldMean;
    if (added > 0 && newMean && (newMean->margin || walked.sizes.count() <= drawn.sizes.count())) {
        bytes = Figure{.value = static_cast<double>(walked.keys)} * *oldMean;
        bytes += Figure{.value = added, .margin = keys.margin} * *newMean;
    }
    // Keys can be replaced by larger or smaller ones while their number stays the same.
    const bool contradicted = newMean && newMean->margin &&
                              std::abs(bytes.value - keys.value * newMean->value) > 3 * keys.value * *newMean->margin;
    return contradicted && !keys.isExact() ? keys * *newMean : bytes;
}

/// At most.
double hashTableBytes(const ServerInfo::Database& database) {
    constexpr double bucket = 8;
    constexpr double expiryEntry = 32;
    constexpr double rounding = 8; // of each key's own entry, by the allocator
    const auto buckets = [](std::int64_t keys) {
        return static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(keys)));
    };
    return bucket * (buckets(database.keys) + buckets(database.expiring)) +
           expiryEntry * static_cast<double>(database.expiring) + rounding * static_cast<double>(database.keys);
}

Measure totalOf(const Census& census) {
    Measure total{.bytes = Figure()};
    for (const auto& [id, measure] : census)
        total += measure;
    return total;
}

} // namespace

Census amountsOf(const Tally& tally, std::int64_t totalKeys) {
    Census census;
    for (const auto& [id, group] : tally.groups) {
        Measure& measure = census.try_emplace(census.end(), id)->second;
        measure.keys = tally.whole ? Figure{.value = static_cast<double>(group.keys)}
                                   : shareOf(static_cast<double>(totalKeys), group.keys, tally.keys, true);
        if (const auto mean = meanSize(group, tally.whole))
            measure.bytes = measure.keys * *mean;
    }
    return census;
}

Census censusOf(const Tally& tally, std::int64_t totalKeys) {
    Census census = amountsOf(tally, totalKeys);
    auto entry = census.begin();
    for (const auto& [id, group] : tally.groups)
        addShares(entry++->second, group, !tally.whole);
    return census;
}

Drift driftBetween(const ServerInfo& before, const ServerInfo& after, int database) {
    const auto rise = [&](auto counter) {
        return std::max<std::int64_t>(0,
                                      (after.counters.*counter).value_or(0) - (before.counters.*counter).value_or(0));
    };
    const std::int64_t keys = after.database(database).keys;
    const std::int64_t change = keys - before.database(database).keys;
    const std::int64_t removed =
        std::max(rise(&ServerInfo::Counters::expired) + rise(&ServerInfo::Counters::evicted), -change);
    return {.totalKeys = keys, .added = static_cast<double>(change + removed), .removed = static_cast<double>(removed)};
}

Census carryForward(const Tally& walk, const Tally& draw, const Drift& drift) {
    std::map<GroupId, Count> counts;
    for (const Tally* tally : {&walk, &draw})
        for (const auto& [id, group] : tally->groups)
            // Prefixes past the walk's limit are already counted in its unnamed group.
            if (!counts.contains(id) &&
                (tally == &walk || id.kind != KeyKind::Other || !walk.groups.contains(GroupId())))
                counts.emplace(id, weigh(id, walk, draw, drift));
    Count sum;
    for (const auto& [id, count] : counts) {
        sum.value += count.value;
        sum.variance += count.variance;
    }

    Census census;
    for (const auto& [id, count] : counts) {
        const double share = sum.variance > 0 ? count.variance / sum.variance : 0;
        const double keys = std::round(count.value + share * (static_cast<double>(drift.totalKeys) - sum.value));
        if (keys < 1 && groupIn(draw, id).keys == 0)
            continue;
        Measure& measure = census[id];
        measure.keys = {.value = std::max(keys, 1.0),
                        .margin = count.variance == 0 ? 0 : std::max(1.0, 2 * std::sqrt(count.variance * (1 - share)))};
        const GroupTally& walked = groupIn(walk, id);
        const GroupTally& drawn = groupIn(draw, id);
        measure.bytes = carriedBytes(measure.keys, walked, drawn);
        addShares(measure, drawn, true);
        const auto recentlyInUse = measure.inUse;
        addShares(measure, walked, !measure.keys.isExact());
        measure.inUse = recentlyInUse; // use changes by the second, so an old count of it is worth nothing
    }
    return census;
}

double overheadPerKey(const ServerInfo& info, int database, const Census& census) {
    const ServerInfo::Database counts = info.database(database);
    if (counts.keys == 0)
        return 0;
    double bytes = hashTableBytes(counts);
    // Newer servers have leaner tables than this model, and cannot have more overhead than is left unexplained.
    if (const auto measured = totalOf(census).bytes; measured && info.usedMemory)
        bytes = std::clamp(static_cast<double>(*info.usedMemory - info.ownMemory) - measured->value +
                               measured->margin.value_or(measured->value),
                           0.0, bytes);
    return bytes / static_cast<double>(counts.keys);
}

double unexplainedBytes(const ServerInfo& info, double keyBytes) {
    double bytes = static_cast<double>(info.usedMemory.value_or(0) - info.ownMemory) - keyBytes;
    constexpr double countedTwice = 32; // of each key, by the server's overhead and by MEMORY USAGE
    double modelled = 0;
    auto reported = static_cast<double>(info.tableMemory);
    for (const auto& [number, counts] : info.databases) {
        modelled += hashTableBytes(counts);
        reported += 8 * static_cast<double>(counts.expiring) - countedTwice * static_cast<double>(counts.keys);
    }
    // A table that has just grown exists twice for a while, which only the server's own figure shows.
    return bytes - std::max(modelled, reported);
}

bool isTooVague(const Census& census) {
    // One that is a speck among thousands is not worth a second walk.
    const double speck = census.size() > 1000 ? totalOf(census).keys.value / 500 : 0;
    return std::ranges::any_of(census, [speck](const auto& entry) {
        const std::optional<Figure>& bytes = entry.second.bytes;
        return entry.first.kind == KeyKind::Generation && entry.second.keys.value > speck && bytes &&
               bytes->margin.value_or(bytes->value) > bytes->value * 0.02;
    });
}

bool missesGiants(const ServerInfo& info, int database, const Census& census) {
    constexpr double tolerance = 0.02;
    constexpr double noise = 2 << 20;
    const auto measured = totalOf(census).bytes;
    if (!measured || measured->isExact() || !info.usedMemory)
        return false;
    const auto used = static_cast<double>(*info.usedMemory - info.ownMemory);
    // Other databases' keys are not measured. A few cannot be told from giants here; many explain any remainder.
    std::int64_t elsewhere = 0;
    for (const auto& [number, counts] : info.databases)
        elsewhere += number == database ? 0 : counts.keys;
    const ServerInfo::Database counts = info.database(database);
    if (elsewhere > counts.keys / 100)
        return false;
    return unexplainedBytes(info, measured->value) > std::max(measured->margin.value_or(0), used * tolerance) + noise;
}

} // namespace tidemark
