#include "core/history/beginning.h"

#include "core/verdict/life.h"

#include <algorithm>
#include <ranges>

namespace tidemark {
namespace {

constexpr std::size_t fewestKeys = 20;
constexpr double tolerance = 0.08; // of a deploy's age

std::vector<double> expiriesOf(const Generation& generation) {
    std::vector<double> expiries;
    if (!generation.measure.stamps)
        return expiries;
    for (const Stamp& stamp : *generation.measure.stamps)
        if (stamp.expiresAt)
            expiries.push_back(*stamp.expiresAt);
    if (expiries.size() < std::max(fewestKeys, generation.measure.stamps->size() * 9 / 10))
        return {};
    std::ranges::sort(expiries);
    return expiries;
}

/// A key that nobody has read since it was written still had all of its TTL at its last use. If several keys agree on
/// the longest, that is the one that the application gives.
std::optional<double> usualTtlOf(std::span<const Generation> family) {
    constexpr std::size_t agreeing = 8;
    std::vector<double> left;
    for (const Generation& member : family | std::views::take(20))
        for (const Stamp& stamp : member.measure.stamps ? std::span(*member.measure.stamps) : std::span<const Stamp>())
            if (stamp.expiresAt)
                left.push_back(*stamp.expiresAt - stamp.usedAt);
    std::ranges::sort(left, std::greater());
    const auto within = [&](double seconds) {
        return static_cast<std::size_t>(std::ranges::upper_bound(left, left.front() - seconds, std::greater()) -
                                        left.begin());
    };
    if (left.empty() || within(2 * idleResolution) < agreeing ||
        within(2 * idleResolution) * 2 < within(20 * idleResolution))
        return std::nullopt;
    return left.front();
}

class Dating {
public:
    Dating(const Picture& picture, const Generation& generation)
        : m_picture(picture), m_generation(generation),
          m_evidence(picture.of(generation.id.family.database).keyspace.evidence), m_life(lifeOf(generation)),
          m_expiries(expiriesOf(generation)) {}

    [[nodiscard]] std::optional<Beginning> result() const {
        if (!m_life.isKnown() || !m_generation.verdict.idle || m_generation.measure.keys.value < fewestKeys)
            return std::nullopt;
        std::vector<double> writes = writeTimes();
        const auto handOver = predecessorsEnd();
        const auto isNear = [this](double a, double b) {
            return std::abs(a - b) <= tolerance * (m_evidence.now - std::max(a, b));
        };
        // Nothing was in use between the two if TTLs say so, as over a laptop's night.
        if (!writes.empty() && (!handOver || writes.front() > *handOver || isNear(writes.front(), *handOver)))
            return Beginning{writes.front(), std::move(writes)};
        const auto first = firstUse();
        if (handOver && first && !isNear(*first, *handOver))
            return std::nullopt;
        if (!handOver && !first)
            return std::nullopt;
        // Under steady traffic, the wait for a key's first use is like the time since its last.
        Beginning beginning{std::min(handOver ? *handOver : *first, m_life.first())};
        for (const double use : m_evidence.generations.at(m_generation.id).uses.moments() | std::views::reverse)
            beginning.arrivals.push_back(beginning.deployedAt + std::max(0.0, endOf(m_generation, m_life) - use));
        return beginning;
    }

private:
    [[nodiscard]] Life lifeOf(const Generation& generation) const {
        return {m_evidence.generations.at(generation.id), generation.measure.keys.value};
    }

    static double endOf(const Generation& generation, const Life& life) {
        return life.latest(generation.verdict.stragglers ? generation.verdict.stragglers->count + 1 : 1);
    }

    /// Its first keys may have expired or been evicted, so that what is left starts at no deploy.
    [[nodiscard]] bool hasLostItsStart() const {
        const double age = m_evidence.now - m_life.first();
        return m_picture.server.info.counters.evicted > 0 ||
               (!m_expiries.empty() &&
                m_expiries.front() - m_evidence.now < age * tolerance + 5 * (m_expiries[1] - m_expiries[0]));
    }

    [[nodiscard]] bool isBeforeRestart(double moment) const {
        return moment < m_evidence.startedAt + Life::overlap && moment > m_evidence.startedAt - Life::overlap;
    }

    [[nodiscard]] std::vector<double> writeTimes() const {
        const auto ttl = m_expiries.empty() || hasLostItsStart() ? std::nullopt
                                                                 : usualTtlOf(m_picture.membersOf(m_generation.family));
        if (!ttl)
            return {};
        std::vector<double> writes = m_expiries;
        for (double& write : writes)
            write -= *ttl;
        // Keys with a shorter TTL would seem to come long before the others, and a TTL that each use renews would
        // give only the last uses again.
        const double age = m_evidence.now - writes.front();
        const bool split = std::ranges::adjacent_find(writes, [&](double a, double b) {
                               return a < m_life.first() && b - a > age * tolerance;
                           }) != writes.end();
        const bool renewed = std::ranges::all_of(*m_generation.measure.stamps, [&](const Stamp& stamp) {
            return stamp.expiresAt.value_or(0) - *ttl > stamp.usedAt - 2 * idleResolution;
        });
        return split || renewed || writes[fewestKeys / 2] - writes.front() > age * tolerance ||
                       isBeforeRestart(writes.front())
                   ? std::vector<double>()
                   : writes;
    }

    [[nodiscard]] std::optional<double> firstUse() const {
        constexpr double shortest = 60;
        const double span = endOf(m_generation, m_life) - m_life.first();
        // Keys that are all read in turn start at once too, but were written over a longer time.
        const bool writtenEarlier = !m_expiries.empty() && m_expiries.back() - m_expiries.front() > span * 1.2;
        if (span < shortest || m_life.usesIn(never) < fewestKeys || !m_life.showsItsBeginning() || writtenEarlier ||
            hasLostItsStart() || isBeforeRestart(m_life.first()))
            return std::nullopt;
        return m_life.first();
    }

    [[nodiscard]] std::optional<double> predecessorsEnd() const {
        std::optional<double> latest;
        for (const Generation& other : m_picture.membersOf(m_generation.family)) {
            const Verdict& verdict = other.verdict;
            if (verdict.successor != m_generation.id.version &&
                !(verdict.stragglers && verdict.stragglers->successor == m_generation.id.version))
                continue;
            const Life life = lifeOf(other);
            const double end = endOf(other, life);
            const double slack = tolerance * (m_evidence.now - end);
            // After a rollback it is older than the one that it replaced.
            if (m_life.first() > end - slack && 3 * life.meanGap() < slack && !isBeforeRestart(end))
                latest = std::max(latest, std::optional(end));
        }
        return latest;
    }

    const Picture& m_picture;
    const Generation& m_generation;
    const Evidence& m_evidence;
    Life m_life;
    std::vector<double> m_expiries; ///< earliest first; empty unless nearly all keys have a TTL
};

} // namespace

std::optional<Beginning> beginningOf(const Picture& picture, const Generation& generation) {
    return Dating(picture, generation).result();
}

} // namespace tidemark
