#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// Applies the rules to what was seen. A pure function.
Picture compose(Observation observation, const Rules& rules);

} // namespace tidemark
