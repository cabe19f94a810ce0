#pragma once

#include "core/connection/server.h"
#include "core/model/evidence.h"
#include "core/model/rules.h"

// What a server as a whole adds to the evidence, beside its keys' idle times.
namespace tidemark {

/// From the nodes' latest INFO: the time lost to forks, and any doubt that is not yet known. No I/O.
void noteCircumstances(const Server& server, const Rules& rules, Evidence& evidence);

/// Queues a read of the pointer key, if there is one. It is the only value that Tidemark ever reads.
void readPointer(Server& server, const Rules& rules, Evidence& evidence);

} // namespace tidemark
