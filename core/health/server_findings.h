#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about the state and the limit of the server itself. Pure functions.

std::optional<Finding> writesBlocked(const Picture& picture);
std::optional<Finding> incomplete(const Picture& picture);
std::optional<Finding> noLimit(const Picture& picture);
std::optional<Finding> limitAboveMaxMemory(const Picture& picture);
std::optional<Finding> commandDenied(const Picture& picture);

} // namespace tidemark
