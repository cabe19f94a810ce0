#include "core/health/rates.h"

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
    const Poll& first = m_polls.front();
    if (m_polls.back().at - first.at >= 60)
        return over(600).hitRatio();
    if (!first.counters.hits || !first.counters.misses)
        return std::nullopt;
    return Rates{.hits = static_cast<double>(std::max<std::int64_t>(0, *first.counters.hits - first.ownHits)),
                 .misses = static_cast<double>(*first.counters.misses)}
        .hitRatio();
}

} // namespace tidemark
