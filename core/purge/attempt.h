#pragma once

#include "core/purge/purge.h"

namespace tidemark {

/// One check and deletion, on one set of connections. Blocks, and never throws.
Report attemptPurge(const PurgeRequest& request, const std::stop_token& stop);

} // namespace tidemark
