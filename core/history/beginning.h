#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// How a generation came to be, as far as its keys still show. Moments are on the core's clock.
struct Beginning {
    double deployedAt = 0;
    std::vector<double> arrivals; ///< when a fair sample of its keys were first written, earliest first
};

/// Empty where the evidence is too thin, or contradicts itself. A pure function.
std::optional<Beginning> beginningOf(const Picture& picture, const Generation& generation);

} // namespace tidemark
