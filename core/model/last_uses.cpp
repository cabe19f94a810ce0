#include "core/model/last_uses.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double ticksPerSecond = 4;

} // namespace

NameHash nameHashOf(BytesView key, BytesView version) {
    const auto start = static_cast<std::size_t>(version.data() - key.data());
    const std::hash<BytesView> hash;
    return static_cast<NameHash>(hash(key.substr(0, start)) * 31 + hash(key.substr(start + version.size())));
}

void LastUses::note(NameHash name, double usedAt) {
    constexpr double range = 2e9;
    m_uses.push_back({name, static_cast<std::int32_t>(std::clamp(std::floor(usedAt * ticksPerSecond), -range, range))});
    if (m_uses.size() > 2 * m_tidied + 1000) {
        tidy(m_uses);
        m_tidied = m_uses.size();
    }
}

void LastUses::merge(const LastUses& other) {
    m_uses.insert(m_uses.end(), other.m_uses.begin(), other.m_uses.end());
    tidy(m_uses);
    m_tidied = m_uses.size();
}

void LastUses::tidy(std::vector<Use>& uses) {
    std::ranges::sort(uses, {}, [](const Use& use) { return std::pair(use.name, -use.ticks); });
    const auto repeats = std::ranges::unique(uses, {}, &Use::name);
    uses.erase(repeats.begin(), repeats.end());
    if (uses.size() <= most + latestKept)
        return;
    // The lowest hashes are the fair sample.
    std::ranges::nth_element(uses.begin() + most, uses.begin() + most + latestKept, uses.end(), std::greater(),
                             &Use::ticks);
    uses.resize(most + latestKept);
}

std::vector<double> LastUses::moments() const {
    std::vector<Use> uses = m_uses;
    tidy(uses);
    std::vector<double> all(uses.size());
    std::ranges::transform(uses, all.begin(), [](const Use& use) { return use.ticks / ticksPerSecond; });
    std::ranges::sort(all);
    return all;
}

std::vector<int> LastUses::histogram(double from, double to, std::size_t bins) const {
    std::vector<int> counts(bins);
    const auto last = static_cast<double>(bins - 1);
    for (const Use& use : m_uses)
        ++counts[static_cast<std::size_t>(
            std::clamp((use.ticks / ticksPerSecond - from) / (to - from) * (last + 1), 0.0, last))];
    return counts;
}

void NameSketch::note(NameHash name) {
    if (name > m_limit)
        return;
    m_hashes.push_back(name);
    if (m_hashes.size() < 2 * most)
        return;
    m_hashes = hashes();
    m_limit = m_hashes.size() == most ? m_hashes.back() : m_limit;
}

std::vector<NameHash> NameSketch::hashes() const {
    std::vector<NameHash> lowest = m_hashes;
    std::ranges::sort(lowest);
    lowest.resize(std::min<std::size_t>(std::ranges::unique(lowest).begin() - lowest.begin(), most));
    return lowest;
}

void NameSketch::merge(const NameSketch& other) {
    for (const NameHash name : other.m_hashes)
        note(name);
    m_hashes = hashes();
}

} // namespace tidemark
