#include "core/verdict/life.h"

#include <algorithm>
#include <cmath>

namespace tidemark {

Life::Life(const Usage& usage, double keys)
    : m_uses(usage.uses.moments()), m_last(usage.recent.latest()), m_keys(keys) {}

std::size_t Life::stragglers(double quiet) const {
    constexpr std::size_t most = 50;
    for (std::size_t count = std::min(most, m_uses.size() / 20); count > 0; --count) {
        // A busy generation's pace ends at once, where a seldom used one's only thins out.
        const double gap = latest(count) - latest(count + 1);
        if (gap > std::max(2 * quiet, 5 * (latest(count + 1) - latest(count + 20))))
            return count;
    }
    return 0;
}

Life Life::withoutLatest(std::size_t count) const {
    Life rest = *this;
    rest.m_uses.resize(m_uses.size() - count);
    rest.m_last = rest.m_uses.back();
    return rest;
}

bool Life::isGlimpsed() const {
    constexpr double plenty = 4000;
    return static_cast<double>(m_uses.size()) < std::min(m_keys * 0.8, plenty);
}

double Life::latest(std::size_t rank) const {
    return m_uses.empty() ? never : m_uses[m_uses.size() - std::min(rank, m_uses.size())];
}

std::size_t Life::usesIn(double from, double to) const {
    return from > to ? 0 : std::ranges::upper_bound(m_uses, to) - std::ranges::lower_bound(m_uses, from);
}

double Life::meanGap() const {
    const std::size_t count = std::min<std::size_t>(20, m_uses.size());
    // Whole seconds make a busy generation's last uses seem up to one apart.
    return count < 2 ? 0
                     : std::max(0.0, m_uses.back() - latest(count) - idleResolution) / static_cast<double>(count - 1);
}

std::vector<Life::Pause> Life::pauses(double least) const {
    // In a glimpse the gaps are longer than they were, and a pause stands out less.
    const double contrast = isGlimpsed() ? std::max(4.0, 20 * static_cast<double>(m_uses.size()) / m_keys) : 20;
    std::vector<Pause> all;
    // The very first use has nothing before it to be a pause in.
    for (std::size_t i = 2; i < m_uses.size(); ++i) {
        // Among thousands of random gaps some dwarf both their neighbours, so use must resume for a few keys.
        const std::size_t resumed = std::min<std::size_t>(isGlimpsed() ? 1 : 5, m_uses.size() - 1 - i);
        const double after = (m_uses[i + resumed] - m_uses[i]) / static_cast<double>(std::max<std::size_t>(1, resumed));
        if (const double gap = m_uses[i] - m_uses[i - 1];
            gap > least && gap > contrast * std::max(m_uses[i - 1] - m_uses[i - 2], after))
            all.push_back({m_uses[i - 1], m_uses[i]});
    }
    return all;
}

bool Life::showsItsBeginning() const {
    const std::size_t early = std::min<std::size_t>(9, m_uses.size() / 10);
    return m_uses[early] - first() <= std::max(idleResolution, (m_last - first()) / 20);
}

bool Life::takesOverAt(double moment) const {
    constexpr std::size_t leap = 6;
    constexpr std::size_t fewest = 8;
    const double window = (m_last - moment) / 8;
    const std::size_t sooner = usesIn(moment, moment + window / 2);
    const std::size_t later = usesIn(moment + window / 2, moment + window);
    if (sooner == 0 || later == 0)
        return false;
    return std::ranges::any_of(std::array{0.0, overlap / 5, overlap / 2, overlap}, [&](double early) {
        const double start = moment - early;
        const double width = std::max(window, early);
        return usesIn(start, start + width) >= fewest + leap * usesIn(start - width, start - idleResolution);
    });
}

bool Life::resembles(const Life& other) const {
    const auto isNear = [](double a, double b, double factor) { return a <= b * factor && b <= a * factor; };
    const auto timeForMost = [](const Life& life) {
        return life.m_last - life.m_uses[life.m_uses.size() / 4] + 2 * idleResolution;
    };
    return isNear(m_keys, other.m_keys, 3) && isNear(timeForMost(*this), timeForMost(other), 6);
}

bool Life::ranBeside(const Life& other) const {
    constexpr double near = 120;
    constexpr int minutesNeeded = 8; // its own deploy and the next can each account for a few
    int minutes = 0;
    double counted = never;
    for (auto use = std::ranges::lower_bound(m_uses, other.first());
         use != m_uses.end() && *use < other.m_last && minutes < minutesNeeded; ++use) {
        if (*use >= counted + 60 && other.usesIn(*use - near, *use) > 0 && other.usesIn(*use, *use + near) > 0) {
            counted = *use;
            ++minutes;
        }
    }
    return minutes >= minutesNeeded;
}

} // namespace tidemark
