#pragma once

#include "core/layout/sampled_key.h"

namespace tidemark {

/// One key, split at the place that is being tried as its version.
struct Sighting {
    const SampledKey* key = nullptr;
    BytesView value;
    BytesView before; ///< the parts of the name that a deploy would write again
    BytesView after;
};

/// How the values at one place are used. Only values that hold the same names, or failing that the same kinds of
/// name, are compared, so pools that live side by side do not count against each other.
struct Behaviour {
    struct Takeover {
        BytesView from;
        BytesView to;
        double secondsAgo = 0;
    };

    std::vector<BytesView> values;
    std::size_t recurringNames = 0;
    bool namesRecur = false; ///< or their kinds do, in a sample that is too thin to meet a name twice
    bool related = false;    ///< the values that can be compared hold a fair share of the keys

    std::size_t successions = 0; ///< pairs in which one value had stopped before the other's known uses
    std::size_t handovers = 0;   ///< values that were seen to begin just as another stopped, and to go on
    std::size_t sideBySide = 0;  ///< pairs that were in use together
    bool fleeting = false; ///< values are used for a moment each, and are many or small, as baskets and uploads are
    std::size_t replacedKeys = 0;
    std::vector<double> stops; ///< how many seconds ago each replaced value was last used, latest first
    std::optional<Takeover> latest;
};

Behaviour behaviourOf(std::span<const Sighting> sightings);

/// Seconds for which the old and the new version may both serve during a deploy.
constexpr double deployOverlap = 300;

} // namespace tidemark
