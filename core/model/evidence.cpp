#include "core/model/evidence.h"

#include <algorithm>

namespace tidemark {

bool RecentUse::wouldRank(double usedAt) const {
    return m_witnesses.size() < kept || usedAt > steady() + idleResolution;
}

void RecentUse::note(BytesView key, double usedAt) {
    if (const auto known = std::ranges::find(m_witnesses, key, &Witness::key); known != m_witnesses.end()) {
        usedAt = std::max(usedAt, known->usedAt);
        m_witnesses.erase(known);
    }
    const auto place = std::ranges::upper_bound(m_witnesses, usedAt, std::greater(), &Witness::usedAt);
    m_witnesses.insert(place, {.key = Bytes(key), .usedAt = usedAt});
    if (m_witnesses.size() > kept)
        m_witnesses.pop_back();
}

void RecentUse::noteGone(BytesView key) {
    if (const auto known = std::ranges::find(m_witnesses, key, &Witness::key); known != m_witnesses.end())
        known->gone = true;
}

void RecentUse::merge(const RecentUse& other) {
    for (const Witness& witness : other.m_witnesses)
        note(witness.key, witness.usedAt);
    noteUnranked(other.m_latestUnranked);
}

double RecentUse::latest() const {
    return m_witnesses.empty() ? never : std::max(m_witnesses.front().usedAt, m_latestUnranked);
}

void Evidence::merge(const Evidence& other) {
    for (const auto& [id, usage] : other.generations)
        generations[id].recent.merge(usage.recent);
}

} // namespace tidemark
