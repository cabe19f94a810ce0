#include "core/sizing/past.h"

namespace tidemark {

void Past::note(const NamedFamily& family, const KnownGeneration& generation) {
    if (KnownGeneration& known = largest[family]; generation.footprint > known.footprint)
        known = generation;
}

void Past::noteLargestOf(const Past& other) {
    for (const auto& [family, generation] : other.largest)
        note(family, generation);
}

const KnownGeneration* Past::largestOf(const Generation& member) const {
    const auto found = largest.find({member.id.family, member.familyName});
    return found == largest.end() ? nullptr : &found->second;
}

} // namespace tidemark
