#pragma once

#include "core/discovery/candidate.h"

namespace tidemark {

/// What the values and the words before them suggest, and so how much their use has to prove.
enum class Spelling {
    Never,    ///< periods, or values that another look describes
    Doubtful, ///< plain words, or what follows a word such as "tenant"
    Neutral,
    Likely,  ///< a hash, a deploy's time, or a counter straight after the application's name
    Version, ///< v12, 1.4.2, or what follows a word such as "build"
};

/// The values at one place, in one scope.
struct Spelled {
    Candidate::Place place;
    Candidate::Member example;
    std::span<const BytesView> values;
    bool isTheRule = false; ///< most keys that start this way have such a value, so it is not a chance subset of ids
};

Spelling spellingOf(const Spelled& spelled);

} // namespace tidemark
