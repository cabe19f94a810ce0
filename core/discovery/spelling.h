#pragma once

#include "core/discovery/candidate.h"

// The signs that tell a version from an id, a tenant, a day or a shard. Each fails somewhere, which is why a person
// accepts a layout before anything is deleted.
namespace tidemark {

bool looksLikeVersions(const Candidate& candidate, KeySample sample);

/// Each pool, template or namespace has values of its own, so no one layout describes them.
bool isVersionedPerPool(const Candidate& candidate);

} // namespace tidemark
