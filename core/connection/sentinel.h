#pragma once

#include "core/connection/target.h"

#include <stop_token>

namespace tidemark {

struct SentinelAnswer {
    Address primary;
    std::vector<Address> replicas;          ///< those that are up, which serve reads even if they have lost the primary
    std::optional<double> secondsAsPrimary; ///< as long as this Sentinel has known it to be one
};

/// Asks the target's Sentinels in turn where its service's primary is. Blocks, and throws like any job.
SentinelAnswer askSentinels(const Target& target, const std::stop_token& stop);

} // namespace tidemark
