#pragma once

#include "core/base/progress.h"
#include "core/connection/server.h"

namespace tidemark {

/// Reads leave no trace while a node has a fork, so a rollback could hide in one. Blocks until none is running, and
/// traffic has had a few seconds in which to show itself. Throws a refusal after half an hour.
/// Returns the last moment at which a long one is known to have hidden reads.
double awaitEndOfFork(Server& server, const ProgressSink& progress);

std::int64_t forkCountOf(const Server& server);

} // namespace tidemark
