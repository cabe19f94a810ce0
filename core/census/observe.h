#pragma once

#include "core/census/survey.h"
#include "core/health/picture.h"

// One-off looks at a server, as blocking jobs.
namespace tidemark {

enum class Effort {
    Quick,   ///< a small random sample, whatever the size of the keyspace
    Layouts, ///< a wide sample of names and sizes, with no idle times
    Full,    ///< exact counts, and bytes to within 2%
    Exact,   ///< every size, idle time and TTL
};

/// Dials the replicas unless the rules ignore them, and starts the evidence with what is known before any probe.
Evidence openEvidence(Server& server, const Rules& rules);

/// Walks every key. If the sizes leave much of used memory unexplained, walks again and measures them all.
Tally walkKeyspace(Server& server, const Rules& rules, Depth depth, Evidence& evidence, const ProgressSink& progress);

Tally drawSample(Server& server, const Rules& rules, Depth depth, std::size_t keys, Evidence& evidence);

Rates ratesSince(const ServerInfo& before, const Server& server);

/// Completes an observation from a tally and the server's latest INFO. `before` is the INFO from before the tally.
Observation observationOf(Server& server, const Rules& rules, const ServerInfo& before, Tally tally, Evidence evidence);

Observation observe(Server& server, const Rules& rules, Effort effort, const ProgressSink& progress = {});

} // namespace tidemark
