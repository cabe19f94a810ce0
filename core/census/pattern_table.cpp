#include "core/census/pattern_table.h"

#include "core/layout/pattern.h"

namespace tidemark {

void PatternTally::merge(const PatternTally& other) {
    for (const auto count : {&PatternTally::keys, &PatternTally::asked, &PatternTally::read, &PatternTally::versioned,
                             &PatternTally::ttlsRead, &PatternTally::withoutTtl})
        this->*count += other.*count;
    sizes.merge(other.sizes);
    largestKey = std::max(largestKey, other.largestKey);
    for (const auto bytes : {&PatternTally::sampledByAge, &PatternTally::heavyByAge})
        std::ranges::transform(this->*bytes, other.*bytes, (this->*bytes).begin(), std::plus());
    idle = idle && other.idle ? std::min(idle, other.idle) : std::max(idle, other.idle);
    types.insert(other.types.begin(), other.types.end());
}

PatternTally& PatternTable::tallyOf(BytesView name) {
    if (m_tallies.size() >= 6 * m_most)
        condense(3 * m_most);
    return m_tallies[m_words.starred(discreetPatternOf(name))];
}

std::unordered_map<Bytes, PatternTally> PatternTable::finish() {
    condense(m_most);
    return std::move(m_tallies);
}

void PatternTable::condense(std::size_t most) {
    constexpr std::size_t usualTolerance = 20;
    for (std::size_t tolerance = usualTolerance;
         tolerance == usualTolerance || (tolerance > 0 && m_tallies.size() > most);) {
        std::vector<VaryingWords::Weighed> weighed;
        weighed.reserve(m_tallies.size());
        for (const auto& [pattern, tally] : m_tallies)
            weighed.push_back({pattern, static_cast<double>(tally.keys), tally.sizes.sum().value});
        if (!m_words.learn(weighed, tolerance)) {
            tolerance /= 2;
            continue;
        }
        for (const auto& [pattern, tally] : std::exchange(m_tallies, {}))
            m_tallies[m_words.starred(pattern)].merge(tally);
    }
    if (m_tallies.size() <= most)
        return;
    // Names can differ in their marks alone. The smallest patterns then share one.
    std::vector<std::pair<Bytes, PatternTally>> all(m_tallies.begin(), m_tallies.end());
    std::ranges::sort(all, std::greater(),
                      [](const auto& entry) { return std::pair(entry.second.sizes.sum().value, entry.second.keys); });
    m_tallies.clear();
    for (std::size_t i = 0; i < all.size(); ++i)
        m_tallies[i + 1 < most ? all[i].first : "*"].merge(all[i].second);
}

} // namespace tidemark
