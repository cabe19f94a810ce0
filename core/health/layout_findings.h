#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about how well the layouts fit the keys. Pure functions.

std::optional<Finding> noKeys(const Picture& picture);
std::optional<Finding> layoutMisses(const Picture& picture);
std::optional<Finding> layoutProposed(const Picture& picture);

} // namespace tidemark
