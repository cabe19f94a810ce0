#include "core/census/tally.h"

#include <algorithm>
#include <cmath>

namespace tidemark {

void GroupTally::merge(const GroupTally& other) {
    keys += other.keys;
    for (const auto& [node, count] : other.keysByNode)
        keysByNode[node] += count;
    sizes.merge(other.sizes);
    sizesGone += other.sizesGone;
    ttlsRead += other.ttlsRead;
    std::ranges::transform(ttls, other.ttls, ttls.begin(), std::plus());
    lastExpiry = std::max(lastExpiry, other.lastExpiry);
    for (const auto& [traits, theirs] : other.portions) {
        PortionTally& mine = portions[traits];
        mine.keys += theirs.keys;
        mine.sizes.merge(theirs.sizes);
        mine.examples = theirs.examples;
    }
    names = names ? names : other.names;
    stamps = stamps ? stamps : other.stamps;
    usesRead += other.usesRead;
    inUse += other.inUse;
}

bool Tally::differsFrom(const Tally& other) const {
    constexpr double unlikely = 4; // standard deviations
    Tally both = *this;
    both.merge(other);
    const double share = static_cast<double>(other.keys) / static_cast<double>(std::max<std::int64_t>(1, both.keys));
    return std::ranges::any_of(both.groups, [&](const auto& entry) {
        const auto found = other.groups.find(entry.first);
        const auto seen = static_cast<double>(found == other.groups.end() ? 0 : found->second.keys);
        const double expected = static_cast<double>(entry.second.keys) * share;
        return std::abs(seen - expected) > unlikely * std::sqrt(expected * (1 - share)) + 2;
    });
}

void Tally::merge(const Tally& other) {
    keys += other.keys;
    for (const auto& [id, group] : other.groups)
        groups[id].merge(group);
    sizesDenied = sizesDenied || other.sizesDenied;
}

} // namespace tidemark
