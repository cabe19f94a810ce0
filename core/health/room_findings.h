#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about a lack of room, each with the best way to make some. Pure functions.

/// What else is known that bears on a lack of room.
struct WaysOut {
    std::optional<Finding> best; ///< of the other findings that would make room, where nothing is dead
    std::optional<double> secondsOverRedLine;
};

std::optional<Finding> writesRefused(const Picture& picture, const WaysOut& ways);
std::optional<Finding> overRedLine(const Picture& picture, const std::optional<Forecast>& forecast,
                                   const WaysOut& ways);
std::optional<Finding> deployWontFit(const Picture& picture, const std::optional<Forecast>& forecast,
                                     const WaysOut& ways);
std::optional<Finding> deadGenerations(const Picture& picture);
std::optional<Finding> deadWithoutTtl(const Picture& picture);

} // namespace tidemark
