#pragma once

#include "core/sizing/sizing.h"

namespace tidemark {

/// Whether there is room for one more generation, on every node.
struct Forecast {
    enum class Answer { Fits, FitsAfterPurge, DoesNotFit };

    Answer answer = Answer::Fits;
    double needed = 0; ///< a generation as large as the largest known, and what the current one has yet to add
    double free = 0;
    bool atLeast = false;
    QString basis; ///< which generation it goes by
};

/// Empty with no limit or no generation to go by. A pure function.
std::optional<Forecast> forecastDeploy(const Picture& picture, const std::optional<KnownGeneration>& largestKnown);

} // namespace tidemark
