#pragma once

#include "core/model/picture.h"

namespace tidemark {

struct SimulatedKey {
    Bytes name;
    double idle = 0;
    std::optional<double> secondsLeft; ///< for the reconstruction alone
};

/// What a purge's check would make of these keys, each with a TTL. With `every` above 1, a sample of them.
Picture pictureOf(const std::vector<SimulatedKey>& keys, const Rules& rules, std::size_t every = 1);

/// The keys that are left after the plain purge.
std::vector<SimulatedKey> afterPurge(std::vector<SimulatedKey> keys, const Rules& rules);

} // namespace tidemark
