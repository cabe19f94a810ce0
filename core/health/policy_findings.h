#pragma once

#include "core/health/findings.h"

// Findings about TTLs, eviction and the server's process. Pure functions.
namespace tidemark {

std::vector<Finding> policyFindingsOf(const Picture& picture);

/// What will happen at the limit, and to which keys.
QString policyText(const ServerInfo& server);

} // namespace tidemark
