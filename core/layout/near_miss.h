#pragma once

#include "core/layout/sampled_key.h"
#include "core/layout/scheme.h"

namespace tidemark {

/// Many keys fit a layout in everything but the shape of the version.
struct NearMiss {
    Bytes example; ///< the commonest thing in the version's place
    Layout layout; ///< one that takes it
};

std::optional<NearMiss> findNearMiss(const Scheme& scheme, KeySample sample);

} // namespace tidemark
