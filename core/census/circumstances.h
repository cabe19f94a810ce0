#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"
#include "core/model/rules.h"

// What a server as a whole adds to the evidence, beside its keys' idle times.
namespace tidemark {

/// LFU keeps a minute and a counter where LRU keeps the time of use, and a policy switch leaves them there. Such an
/// idle time is older than the server, and read as LFU's it names a minute in which the server was running.
bool isLeftOverFromLfu(std::int64_t idle, const ServerInfo& node, double now);

/// From the nodes' latest INFO: the time lost to forks, and any doubt that is not yet known. No I/O.
void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence);

/// Queues a read of each pointer key. Theirs are the only values that Tidemark ever reads.
void readPointers(Server& server, const Rules& rules, Evidence& evidence);

} // namespace tidemark
