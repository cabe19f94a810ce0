#include "core/model/rates.h"

#include <algorithm>

namespace tidemark {
namespace {

using Counters = ServerInfo::Counters;

bool wasReset(const Counters& before, const Counters& after) {
    const auto counters = {&Counters::hits, &Counters::misses, &Counters::expired, &Counters::evicted,
                           &Counters::refusedWrites};
    return after.probes < before.probes ||
           std::ranges::any_of(counters, [&](auto counter) { return after.*counter < before.*counter; });
}

} // namespace

std::optional<double> Rates::reads() const {
    return hits && misses ? std::optional(*hits + *misses) : std::nullopt;
}

std::optional<double> Rates::hitRatio() const {
    constexpr double fewestReads = 0.2;
    return hits && misses && *hits + *misses >= fewestReads ? std::optional(*hits / (*hits + *misses)) : std::nullopt;
}

void RateMeter::add(const ServerInfo& info, int database, std::int64_t ownHits, std::int64_t ownMisses) {
    constexpr double longest = 601;
    if (!m_polls.empty() && (m_polls.back().runId != info.runId || wasReset(m_polls.back().counters, info.counters)))
        m_polls.clear();
    m_polls.push_back({.at = info.at,
                       .runId = info.runId,
                       .counters = info.counters,
                       .ownHits = ownHits + info.counters.probes,
                       .ownMisses = ownMisses,
                       .keys = info.database(database).keys,
                       .used = info.usedMemory});
    while (m_polls.size() > 2 && m_polls.front().at < info.at - longest)
        m_polls.pop_front();
}

Rates RateMeter::over(double seconds) const {
    if (m_polls.size() < 2)
        return {};
    const Poll& last = m_polls.back();
    auto first = m_polls.end() - 2;
    while (first != m_polls.begin() && last.at - first->at < seconds * 0.9)
        --first;
    const double span = last.at - first->at;
    const auto rate = [&](auto counter, std::int64_t own = 0) -> std::optional<double> {
        const auto& before = first->counters.*counter;
        const auto& after = last.counters.*counter;
        if (!before || !after || span <= 0)
            return std::nullopt;
        return static_cast<double>(std::max<std::int64_t>(0, *after - *before - own)) / span;
    };
    return {.hits = rate(&Counters::hits, last.ownHits - first->ownHits),
            .misses = rate(&Counters::misses, last.ownMisses - first->ownMisses),
            .expired = rate(&Counters::expired),
            .evicted = rate(&Counters::evicted),
            .refusedWrites = rate(&Counters::refusedWrites),
            .keyGrowth = span > 0 ? std::optional(static_cast<double>(last.keys - first->keys) / span) : std::nullopt,
            .memoryGrowth = span > 0 && last.used && first->used
                                ? std::optional(static_cast<double>(*last.used - *first->used) / span)
                                : std::nullopt};
}

std::optional<double> RateMeter::usualHitRatio() const {
    if (m_polls.empty())
        return std::nullopt;
    constexpr std::size_t stretch = 5; // polls
    constexpr std::int64_t fewestReads = 200;
    std::optional<double> best;
    const auto consider = [&](const Poll& from, const Poll& to) {
        const std::int64_t hits =
            to.counters.hits.value_or(0) - from.counters.hits.value_or(0) - (to.ownHits - from.ownHits);
        const std::int64_t misses = to.counters.misses.value_or(0) - from.counters.misses.value_or(0);
        if (hits + misses >= fewestReads)
            best = std::max(best.value_or(0), static_cast<double>(hits) / static_cast<double>(hits + misses));
    };
    if (m_polls.back().at - m_polls.front().at < 60)
        consider({}, m_polls.front());
    for (std::size_t i = stretch; i < m_polls.size(); ++i)
        consider(m_polls[i - stretch], m_polls[i]);
    return best;
}

} // namespace tidemark
