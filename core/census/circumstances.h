#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"
#include "core/model/rules.h"

// What a server as a whole adds to the evidence, beside its keys' idle times.
namespace tidemark {

/// From the nodes' latest INFO: every doubt, and since when silence counts. No I/O.
void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence);

/// For how long the latest forks have kept reads from leaving a trace.
double forkSecondsOf(const Server& server);
/// When its latest long fork ended, where that is known; while one runs, now.
std::optional<double> forkHidReadsUntil(const ServerInfo& node);

/// Adds a doubt if this idle time cannot be true.
void noteIdleTime(std::int64_t idle, const ServerInfo& node, double now, Evidence& evidence);

/// Queues a read of each pointer key. Theirs are the only values that Tidemark ever reads.
void readPointers(Server& server, const Rules& rules, Evidence& evidence);

} // namespace tidemark
