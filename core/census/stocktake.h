#pragma once

#include "core/census/observe.h"
#include "core/model/inventory.h"

namespace tidemark {

/// Groups the keys of every database by pattern, as a blocking job. It reads no value and resets no idle time.
/// A quick effort samples a large database; a full one measures every key, and asks a part of each pattern for its
/// type, TTL and last use; an exact one asks them all. With a `glob`, it takes only the keys that match.
Inventory takeStock(Server& server, const RulesByDatabase& rules, Effort effort, const Bytes& glob = {},
                    const ProgressSink& progress = {});

/// For findings: a quick one, or a full one if that leaves room for a key that holds much of the server.
Inventory takeEnoughStock(Server& server, const RulesByDatabase& rules, const ProgressSink& progress = {});

} // namespace tidemark
