#include "core/census/tally.h"

namespace tidemark {

void GroupTally::merge(const GroupTally& other) {
    keys += other.keys;
    for (const auto& [node, count] : other.keysByNode)
        keysByNode[node] += count;
    sizes.merge(other.sizes);
    sizesGone += other.sizesGone;
    ttlsRead += other.ttlsRead;
    withoutTtl += other.withoutTtl;
    lastExpiry = std::max(lastExpiry, other.lastExpiry);
    usesRead += other.usesRead;
    inUse += other.inUse;
}

void Tally::merge(const Tally& other) {
    keys += other.keys;
    for (const auto& [id, group] : other.groups)
        groups[id].merge(group);
    catchesIds = catchesIds || other.catchesIds;
    sizesDenied = sizesDenied || other.sizesDenied;
}

} // namespace tidemark
