#pragma once

#include "core/health/findings.h"

namespace tidemark {

// Findings about particular keys. Pure functions.

/// Memory that is long unused, patterns that never expire, and one key that holds much of the server.
std::vector<Finding> keyspaceFindingsOf(const Inventory& inventory, const Picture& picture);
bool isAboutKeyspace(const Finding& finding);

std::optional<Finding> heldByFewKeys(const Picture& picture);

/// The order that sweeps these keys, and not those of the narrower patterns that stand apart from them.
Order sweepOf(const PatternTree& chosen, const Inventory& inventory);

} // namespace tidemark
