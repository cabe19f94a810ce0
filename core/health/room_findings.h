#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about a lack of room, each with the best way to make some. Pure functions.

std::optional<Finding> writesRefused(const Picture& picture);
std::optional<Finding> overRedLine(const Picture& picture, const std::optional<Forecast>& forecast);
std::optional<Finding> deployWontFit(const Picture& picture, const std::optional<Forecast>& forecast);
std::optional<Finding> deadGenerations(const Picture& picture);
std::optional<Finding> deadWithoutTtl(const Picture& picture);

} // namespace tidemark
