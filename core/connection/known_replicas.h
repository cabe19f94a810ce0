#pragma once

#include "core/connection/target.h"

namespace tidemark {

/// What is known once the `present` replicas have been seen at `now`. One that is absent may have lost only its link,
/// and still serve reads, so it is kept until a newcomer takes its place or an hour has passed.
std::vector<KnownReplica> withSighting(std::vector<KnownReplica> known, const std::vector<Address>& present,
                                       double now);

} // namespace tidemark
