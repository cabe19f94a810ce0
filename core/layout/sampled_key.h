#pragma once

#include "core/base/bytes.h"

#include <optional>
#include <span>

namespace tidemark {

/// One key of a sample, for the layout editor and layout discovery.
struct SampledKey {
    Bytes name;
    double bytes = 0;
    double weight = 1;          ///< how many keys it stands for
    bool isData = false;        ///< kept, or named like a session, lock or queue
    bool expires = false;       ///< asked only of such keys, and in a sample for discovery
    std::optional<double> idle; ///< seconds since its last use; only in a sample for discovery, where the server says
};

using KeySample = std::span<const SampledKey>;

} // namespace tidemark
