#pragma once

#include "core/census/survey.h"
#include "core/model/picture.h"

// One-off looks at a server, as blocking jobs.
namespace tidemark {

enum class Effort {
    Quick,   ///< a small random sample, whatever the size of the keyspace
    Layouts, ///< a wide sample for discovery
    Full,    ///< exact counts, and bytes to within 2%
    Exact,   ///< every size, idle time and TTL
};

/// Dials the replicas unless the rules ignore them, and starts the evidence with what is known before any probe.
Evidence openEvidence(Server& server, const Rules& rules);

Tally walkKeyspace(Server& server, const Rules& rules, Depth depth, Evidence& evidence, const ProgressSink& progress);

Tally drawSample(Server& server, const Rules& rules, Depth depth, std::size_t keys, Evidence& evidence);

/// Enough keys for discovery to find the main layouts in a moment.
std::shared_ptr<const std::vector<SampledKey>> sampleForDiscovery(Server& server, const Rules& rules);

/// The parts of an observation that the server's connections and latest INFO give.
Observation outlineOf(const Server& server, const Rules& rules);

void takeRates(const RateMeter& meter, Observation& seen);

/// Completes an observation from a tally and the server's latest INFO. `before` is the INFO from before the tally.
Observation observationOf(Server& server, const Rules& rules, const ServerInfo& before, Tally tally, Evidence evidence);

Observation observe(Server& server, const Rules& rules, Effort effort, const ProgressSink& progress = {});

/// A full look, whose rates are over at least `seconds`.
Observation observeFor(double seconds, Server& server, const Rules& rules, const ProgressSink& progress);

} // namespace tidemark
