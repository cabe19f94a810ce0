#include "core/discovery/behaviour.h"

#include "core/layout/pattern.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <unordered_map>

namespace tidemark {
namespace {

/// The largest values are compared in pairs, each as one bit of a mask.
constexpr std::size_t mostCompared = 64;

/// The keys of one value.
struct Life {
    BytesView value;
    std::vector<const Sighting*> keys;
    std::vector<double> idle; ///< latest first

    [[nodiscard]] double end() const { return idle.front(); }
    /// A busy value began earlier than this, since a new use of a key hides the one before.
    [[nodiscard]] double earliestUse() const { return idle.back(); }
    [[nodiscard]] std::span<const double> usesBetween(double late, double early) const {
        return {std::ranges::upper_bound(idle, late), std::ranges::upper_bound(idle, std::max(late, early))};
    }
};

/// A forgotten worker or a curious person can touch a few keys long after the rest fell silent.
void dropStragglers(std::vector<double>& idle) {
    const std::size_t few = idle.size() / 50;
    if (few > 0)
        idle.erase(idle.begin(),
                   std::ranges::lower_bound(idle, idle[few] - 10 * (idle[2 * few] - idle[few]) - deployOverlap));
}

std::vector<Life> livesOf(std::span<const Sighting> sightings) {
    std::unordered_map<BytesView, Life> byValue;
    for (const Sighting& sighting : sightings) {
        Life& life = byValue[sighting.value];
        life.keys.push_back(&sighting);
        if (sighting.key->idle)
            life.idle.push_back(*sighting.key->idle);
    }
    std::vector<Life> lives;
    for (auto& [value, life] : byValue) {
        life.value = value;
        std::ranges::sort(life.idle);
        dropStragglers(life.idle);
        lives.push_back(std::move(life));
    }
    std::ranges::sort(lives, std::greater(), [](const Life& life) { return std::pair(life.keys.size(), life.value); });
    return lives;
}

/// How many names each two values have in common.
class SharedNames {
public:
    SharedNames(const std::vector<Life>& lives, std::size_t mostKeys, std::size_t (*nameOf)(const Sighting&))
        : m_size(lives.size()), m_counts(m_size * m_size) {
        std::unordered_map<std::size_t, std::uint64_t> holders;
        for (std::size_t i = 0; i < m_size; ++i)
            for (std::size_t k = 0; k < lives[i].keys.size(); k += 1 + lives[i].keys.size() / mostKeys) {
                std::uint64_t& mask = holders[nameOf(*lives[i].keys[k])];
                const std::uint64_t own = std::uint64_t{1} << i;
                m_names += mask != own && std::has_single_bit(mask) ? 1 : 0;
                for (std::uint64_t rest = (mask & own) != 0 ? 0 : mask; rest != 0; rest &= rest - 1)
                    ++m_counts[i * m_size + std::countr_zero(rest)];
                mask |= own;
            }
    }

    [[nodiscard]] std::size_t between(std::size_t first, std::size_t second) const {
        return m_counts[second * m_size + first];
    }
    [[nodiscard]] std::size_t total() const { return m_names; }

private:
    std::size_t m_size;
    std::vector<std::size_t> m_counts;
    std::size_t m_names = 0;
};

using Pairs = std::vector<std::pair<const Life*, const Life*>>;

Pairs pairsWhere(const std::vector<Life>& lives, const auto& related) {
    Pairs pairs;
    for (std::size_t second = 1; second < lives.size(); ++second)
        for (std::size_t first = 0; first < second; ++first)
            if (related(first, second))
                pairs.emplace_back(&lives[first], &lives[second]);
    return pairs;
}

Pairs relatedPairs(const std::vector<Life>& lives, Behaviour& behaviour) {
    // How many of a value's keys the sample would meet again under a larger one that held them all.
    const auto expected = [&](std::size_t i) {
        return static_cast<double>(lives[i].keys.size()) / std::max(1.0, lives[i].keys.front()->key->weight);
    };
    const SharedNames names(lives, SIZE_MAX, [](const Sighting& sighting) {
        return std::hash<BytesView>()(sighting.before) * 31 + std::hash<BytesView>()(sighting.after);
    });
    Pairs pairs = pairsWhere(lives, [&](std::size_t first, std::size_t second) {
        return static_cast<double>(names.between(first, second)) >= std::max(2.0, expected(second) / 10);
    });
    behaviour.namesRecur = !pairs.empty();
    if (behaviour.namesRecur) {
        behaviour.recurringNames = names.total();
        return pairs;
    }
    constexpr std::size_t keysThatShowKinds = 32;
    constexpr double enoughToMeetAgain = 8;
    const SharedNames kinds(lives, keysThatShowKinds,
                            [](const Sighting& sighting) { return std::hash<Bytes>()(patternOf(sighting.after)); });
    pairs = pairsWhere(lives, [&](std::size_t first, std::size_t second) { return kinds.between(first, second) > 0; });
    behaviour.namesRecur = !pairs.empty() && expected(1) < enoughToMeetAgain && lives[1].keys.front()->key->weight > 1;
    return pairs;
}

/// Its silence is longer than its own pauses explain.
bool stoppedBefore(const Life& old, const Life& next) {
    const std::size_t latest = std::min<std::size_t>(10, old.idle.size() - 1);
    double usual = std::max(1.5, old.idle[latest] - old.end());
    for (std::size_t i = 1; i <= old.idle.size() / 2; ++i)
        usual = std::max(usual, 2 * (old.idle[i] - old.idle[i - 1]));
    return old.end() - next.end() > usual;
}

bool handedOver(const Life& old, const Life& next) {
    constexpr double longerThanAJob = 1800;
    return std::abs(next.earliestUse() - old.end()) <= deployOverlap &&
           next.earliestUse() - next.end() > longerThanAJob;
}

/// A successor inherits its predecessor's traffic. Beside a far busier neighbour, any quiet value looks replaced.
bool isFarQuieter(const Life& old, const Life& next) {
    const std::size_t keys = std::min(old.idle.size(), next.idle.size()) / 4;
    return next.end() < deployOverlap && old.idle[keys] - old.end() > 15 * (next.idle[keys] - next.end() + 2);
}

enum class Relation { Unclear, Succession, SideBySide };

Relation relationOf(const Life& old, const Life& next) {
    constexpr double tellingSilence = 30;
    if (!stoppedBefore(old, next)) {
        // A restart gives all unused keys one idle time. And two that ended as one were not two tenants.
        const bool endedTogether = next.end() > deployOverlap && old.earliestUse() - next.end() < deployOverlap;
        return endedTogether ? Relation::Unclear : Relation::SideBySide;
    }
    const std::size_t tolerated = next.idle.size() / 100;
    const double overlapStart = old.end() + deployOverlap;
    // Uses that all fall together are a build being warmed, and those before the old one's life are a rollback.
    const auto during = next.usesBetween(overlapStart, old.earliestUse() - deployOverlap);
    if (during.size() > tolerated && during.back() - during.front() > deployOverlap)
        return Relation::SideBySide;
    if (isFarQuieter(old, next) && !handedOver(old, next))
        return Relation::SideBySide;
    const bool burstInItsLife = old.earliestUse() - old.end() < 3 * deployOverlap &&
                                next.usesBetween(overlapStart, next.earliestUse()).size() > tolerated;
    return burstInItsLife || old.end() - next.end() < tellingSilence ? Relation::Unclear : Relation::Succession;
}

void compareUses(const Pairs& pairs, Behaviour& behaviour) {
    std::map<const Life*, const Life*> successors;
    for (auto [old, next] : pairs) {
        if (old->idle.size() < 3 || next->idle.size() < 3)
            continue;
        if (old->end() < next->end())
            std::swap(old, next);
        const Relation relation = relationOf(*old, *next);
        behaviour.sideBySide += relation == Relation::SideBySide ? 1 : 0;
        if (relation != Relation::Succession)
            continue;
        ++behaviour.successions;
        const Life*& known = successors.try_emplace(old, next).first->second;
        if (std::pair(handedOver(*old, *next), next->end()) > std::pair(handedOver(*old, *known), known->end()))
            known = next;
    }
    for (const auto& [old, next] : successors) {
        behaviour.handovers += handedOver(*old, *next) ? 1 : 0;
        behaviour.replacedKeys += old->keys.size();
        behaviour.stops.push_back(old->end());
        if (!behaviour.latest ||
            std::pair(old->end(), old->value) < std::pair(behaviour.latest->secondsAgo, behaviour.latest->from))
            behaviour.latest = {.from = old->value, .to = next->value, .secondsAgo = old->end()};
    }
    std::ranges::sort(behaviour.stops);
}

bool areFleeting(const Pairs& pairs, std::size_t values) {
    constexpr double fewKeys = 25;
    std::size_t brief = 0;
    std::size_t small = 0;
    for (const auto& [larger, smaller] : pairs) {
        const auto isBrief = [](const Life* life) {
            return !life->idle.empty() && life->earliestUse() - life->end() < 3 * deployOverlap;
        };
        if (!isBrief(larger) || !isBrief(smaller))
            continue;
        ++brief;
        small += static_cast<double>(larger->keys.size()) * larger->keys.front()->key->weight < fewKeys ? 1 : 0;
    }
    return brief * 2 > pairs.size() && (brief > 4 * values || (values > 3 && small * 2 > brief));
}

} // namespace

Behaviour behaviourOf(std::span<const Sighting> sightings) {
    Behaviour behaviour;
    std::vector<Life> lives = livesOf(sightings);
    std::ranges::transform(lives, std::back_inserter(behaviour.values), &Life::value);
    if (lives.size() < 2)
        return behaviour;
    lives.resize(std::min(lives.size(), mostCompared));
    const Pairs pairs = relatedPairs(lives, behaviour);
    std::vector<std::size_t> relatedKeys(lives.size());
    for (const auto& [first, second] : pairs)
        for (const Life* life : {first, second})
            relatedKeys[life - lives.data()] = life->keys.size();
    behaviour.related = std::reduce(relatedKeys.begin(), relatedKeys.end()) * 4 >= sightings.size();
    behaviour.fleeting = areFleeting(pairs, lives.size());
    compareUses(pairs, behaviour);
    return behaviour;
}

} // namespace tidemark
