#pragma once

#include "core/purge/purge.h"

namespace tidemark {

/// Purges what is dead now, and again whenever a previous generation may have gone quiet, until none is left to
/// wait for or `seconds` have passed.
Report purgeAndWait(std::vector<PurgeRequest> requests, double seconds, const std::stop_token& stop);

} // namespace tidemark
