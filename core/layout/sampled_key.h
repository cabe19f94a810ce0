#pragma once

#include "core/base/bytes.h"

#include <span>

namespace tidemark {

/// One key of a sample, for the layout editor and layout discovery.
struct SampledKey {
    Bytes name;
    double bytes = 0;
    double weight = 1;    ///< how many keys it stands for
    bool isData = false;  ///< kept, or named like a session, lock or queue
    bool expires = false; ///< asked only of such keys
};

using KeySample = std::span<const SampledKey>;

} // namespace tidemark
