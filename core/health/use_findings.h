#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about which generation is the one in use. Pure functions.

std::optional<Finding> useUnseen(const Picture& picture);
/// Under LFU, in a family where one generation alone is warm.
std::optional<Finding> coldGenerations(const Picture& picture);
std::optional<Finding> staleCurrent(const Picture& picture);
std::optional<Finding> unknownCurrent(const Picture& picture);

} // namespace tidemark
