#pragma once

#include "core/model/evidence.h"

namespace tidemark {

/// What a generation's last uses show: when it began, how it was used and when it stopped. A key shows only its last
/// use, so the busier a generation is, the less of its past can be seen.
class Life {
public:
    /// Instances of two versions run side by side for up to this long in a rolling deploy.
    static constexpr double overlap = 300;

    struct Pause {
        double from = 0;
        double to = 0;
    };

    Life(const Usage& usage, double keys);

    /// How many of its last uses are a few stragglers, long after all the others stopped. Usually none.
    [[nodiscard]] std::size_t stragglers(double quiet) const;
    [[nodiscard]] Life withoutLatest(std::size_t count) const;

    [[nodiscard]] bool isKnown() const { return !m_uses.empty(); }
    /// Too few of its keys were asked to say what it did not do.
    [[nodiscard]] bool isGlimpsed() const;
    [[nodiscard]] double keys() const { return m_keys; }
    [[nodiscard]] double first() const { return m_uses.front(); }
    [[nodiscard]] double last() const { return m_last; }
    /// Its `rank`th latest use, or its first if it has fewer.
    [[nodiscard]] double latest(std::size_t rank) const;
    [[nodiscard]] std::size_t usesIn(double from, double to = -never) const;
    /// Between its last 20 uses.
    [[nodiscard]] double meanGap() const;
    /// Gaps of over `least` seconds that are far longer than those beside them.
    [[nodiscard]] std::vector<Pause> pauses(double least) const;

    /// Its first uses start at once. If they trickle in, they are only the oldest that no later use has covered.
    [[nodiscard]] bool showsItsBeginning() const;
    /// Its use leapt at about that moment, and went on: a deploy, the end of a canary or a rollback.
    [[nodiscard]] bool takesOverAt(double moment) const;
    /// About as many keys, used at about the same pace: the same application's traffic.
    [[nodiscard]] bool resembles(const Life& other) const;
    /// For longer than rolling deploys explain.
    [[nodiscard]] bool ranBeside(const Life& other) const;

private:
    std::vector<double> m_uses; ///< earliest first
    double m_last;
    double m_keys;
};

} // namespace tidemark
