#include "core/model/evidence.h"

#include <algorithm>

namespace tidemark {

void RecentUse::note(BytesView key, double usedAt, NameHash hash) {
    // A use too close to the known ones to rank can only make the latest use later.
    if (usedAt <= m_leastToRank) {
        m_latestUnranked = std::max(m_latestUnranked, usedAt);
        return;
    }
    // The hashes are at hand, and the names far away in memory.
    const auto known = std::ranges::find_if(m_witnesses, [&](const Witness& witness) {
        return (witness.hash == hash || witness.hash == 0 || hash == 0) && witness.key == key;
    });
    if (known != m_witnesses.end()) {
        usedAt = std::max(usedAt, known->usedAt);
        m_witnesses.erase(known);
    } else if (m_witnesses.size() == kept) {
        m_witnesses.pop_back();
    }
    if (m_witnesses.size() > 1)
        m_witnesses.reserve(kept);
    const auto place = std::ranges::upper_bound(m_witnesses, usedAt, std::greater(), &Witness::usedAt);
    m_witnesses.insert(place, {.key = Bytes(key), .usedAt = usedAt, .hash = hash});
    if (m_witnesses.size() == kept)
        m_leastToRank = steady() + idleResolution;
}

void RecentUse::noteGone(BytesView key) {
    if (const auto known = std::ranges::find(m_witnesses, key, &Witness::key); known != m_witnesses.end())
        known->gone = true;
}

void RecentUse::merge(const RecentUse& other) {
    for (const Witness& witness : other.m_witnesses)
        note(witness.key, witness.usedAt, witness.hash);
    m_latestUnranked = std::max(m_latestUnranked, other.m_latestUnranked);
}

double RecentUse::latest() const {
    return m_witnesses.empty() ? never : std::max(m_witnesses.front().usedAt, m_latestUnranked);
}

void Evidence::merge(const Evidence& other) {
    for (const auto& [id, usage] : other.generations) {
        Usage& mine = generations[id];
        mine.recent.merge(usage.recent);
        mine.uses.merge(usage.uses);
        mine.names.merge(usage.names);
        mine.warm = usage.warm ? usage.warm : mine.warm;
        mine.hottest = usage.warm ? usage.hottest : mine.hottest;
    }
}

} // namespace tidemark
