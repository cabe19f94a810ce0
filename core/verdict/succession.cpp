#include "core/verdict/succession.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double twoDays = 2 * 86400;

class Inquiry {
public:
    Inquiry(const Member& candidate, const std::vector<const Member*>& family, const Circumstances& circumstances)
        : m_candidate(candidate), m_life(candidate.life), m_circumstances(circumstances) {
        for (const Member* other : family) {
            // One pin settles a known neighbour.
            if (other->generation == candidate.generation || !other->life.isKnown() ||
                (other->isPinned && !other->isCurrent && wasInUseDuring(*other)))
                continue;
            m_others.push_back(other);
            if (other->life.last() > m_life.last() + idleResolution && mayReplace(*other))
                m_later.push_back(other);
        }
        std::ranges::sort(m_later, {}, [](const Member* member) { return member->life.last(); });
    }

    [[nodiscard]] Succession result() const {
        const auto atWork = std::ranges::find_if(m_later, [this](const Member* other) { return isAtWork(*other); });
        if (atWork == m_later.end())
            return {};
        const Member* heir = findHeir();
        Succession succession{.successor = heir != nullptr ? heir : *atWork,
                              .habit = Succession::Habit::Seldom,
                              .silenceNeeded = std::max(12 * m_life.meanGap(), 2 * longestPause(heir))};
        if (heir == nullptr && !m_candidate.usage->wasCurrent && succession.silenceNeeded < twoDays) {
            succession.habit = m_circumstances.now - m_life.last() < succession.silenceNeeded
                                   ? succession.habit
                                   : Succession::Habit::Beside;
            succession.silenceNeeded = twoDays;
        }
        return succession;
    }

private:
    [[nodiscard]] double lifetime() const { return m_life.last() - m_life.first(); }
    /// Too short for another's silence in it to show.
    [[nodiscard]] bool isBrief() const { return lifetime() < Life::overlap; }

    [[nodiscard]] bool wasInUseDuring(const Member& other) const {
        const std::size_t telling = other.life.isGlimpsed() ? 1 : 3;
        if (isBrief())
            return other.life.first() < m_life.first() - idleResolution && other.life.latest(telling) > m_life.last();
        return other.life.usesIn(m_life.first() + lifetime() / 4,
                                 m_life.last() - std::min(Life::overlap, lifetime() / 2)) >= telling;
    }

    [[nodiscard]] bool beganWithIt(const Member& other) const {
        constexpr double together = 60;
        return std::abs(other.life.first() - m_life.first()) < std::min(together, m_circumstances.quiet) &&
               other.life.showsItsBeginning() && m_life.showsItsBeginning() &&
               std::abs(m_life.first() - m_circumstances.startedAt) > together;
    }

    /// A shared pattern is a weak link: the pools of one deploy can have it too.
    [[nodiscard]] bool mayReplace(const Member& other) const {
        if (other.generation->kin == m_candidate.generation->kin)
            return !(beganWithIt(other) && m_life.ranBeside(other.life));
        return other.isCurrent || (!beganWithIt(other) && !wasInUseDuring(other));
    }

    [[nodiscard]] bool isAtWork(const Member& other) const {
        constexpr double usual = 10;
        double needed =
            std::clamp(m_life.keys() / 50, std::min(usual, m_life.keys()), static_cast<double>(LastUses::latestKept));
        if (m_circumstances.now - m_life.last() > twoDays)
            needed = std::min(needed, usual);
        if (other.isCurrent && m_circumstances.refusesWrites)
            needed = 1;
        return static_cast<double>(other.life.usesIn(m_circumstances.quietEnd - 0.25)) >= std::floor(needed);
    }

    /// The other's whole life lies inside its own, as a neighbour's deploys do.
    [[nodiscard]] bool outlasted(const Member& other) const {
        return other.life.first() > m_life.first() + Life::overlap && other.life.last() < m_life.last() - Life::overlap;
    }

    [[nodiscard]] bool visiblyFollows(const Member& other) const {
        return other.life.takesOverAt(m_life.last()) ||
               (other.life.showsItsBeginning() && other.life.first() > m_life.last() - Life::overlap &&
                other.life.first() > m_life.first());
    }

    /// The one that took over from it, or may have where it is too busy for that to show.
    [[nodiscard]] const Member* findHeir() const {
        for (const Member* other : m_later)
            if (other->life.takesOverAt(m_life.last()) &&
                (!isBrief() || other->life.first() > m_life.first() || lifetime() > m_circumstances.quiet / 2))
                return other;
        const bool spanned = std::ranges::any_of(m_others, [this](const Member* other) {
            return wasInUseDuring(*other) && other->life.last() > m_circumstances.quietEnd;
        });
        // One that began with it and is still in use is of the same deploy, so that deploy has not been replaced.
        const bool hasSibling = std::ranges::any_of(m_others, [this](const Member* other) {
            return other->generation->kin != m_candidate.generation->kin && beganWithIt(*other) &&
                   other->life.last() > m_circumstances.now - m_circumstances.quiet;
        });
        for (const Member* other : m_later) {
            if (hasSibling && other->generation->kin != m_candidate.generation->kin)
                continue;
            const Life& life = other->life;
            const bool newer = life.first() > m_life.first();
            if (newer && life.showsItsBeginning()
                    ? !(isBrief() && spanned)
                    : !wasInUseDuring(*other) &&
                          (m_life.resembles(life) || (newer && !isBrief() && !life.isGlimpsed())))
                return other;
            if (isBrief() && newer) // it may have run beside this one, whatever came later
                return nullptr;
        }
        return nullptr;
    }

    [[nodiscard]] double longestPause(const Member* heir) const {
        constexpr double night = 2 * 3600;
        std::optional<bool> nightsCount; // a laptop's do not
        double longest = 0;
        for (const Life::Pause& pause : m_life.pauses(m_circumstances.quiet)) {
            const double from = pause.from;
            const double to = pause.to;
            const bool isRollback = std::ranges::any_of(m_others, [from, to](const Member* other) {
                const double slack = std::min(Life::overlap, (to - from) / 4);
                return std::abs(other->life.last() - to) < slack && other->life.first() > from - Life::overlap;
            });
            if (to - from > night && !nightsCount)
                nightsCount = heir == nullptr || !visiblyFollows(*heir) ||
                              std::ranges::any_of(m_others, [this](const Member* other) {
                                  return m_life.ranBeside(other->life) || outlasted(*other);
                              });
            if (!isRollback && (to - from <= night || *nightsCount))
                longest = std::max(longest, to - from);
        }
        return longest;
    }

    const Member& m_candidate;
    const Life& m_life;
    const Circumstances& m_circumstances;
    std::vector<const Member*> m_others;
    std::vector<const Member*> m_later; ///< that could replace it, by their last use
};

} // namespace

Succession successionOf(const Member& candidate, const std::vector<const Member*>& family,
                        const Circumstances& circumstances) {
    return candidate.life.isKnown() && !candidate.generation->isStray
               ? Inquiry(candidate, family, circumstances).result()
               : Succession();
}

} // namespace tidemark
