#pragma once

#include "core/model/plan.h"

namespace tidemark {

/// A generation that is known to have existed, on the server or in the history.
struct KnownGeneration {
    Bytes version;
    double keys = 0;
    double footprint = 0;
};

/// What the history of the last 30 days adds to the present picture, by family.
struct Past {
    /// With the name that tells apart the families of one layout and scope.
    using NamedFamily = std::pair<Family, Bytes>;

    std::map<NamedFamily, KnownGeneration> largest;
    std::multimap<double, Family> deploys; ///< by Unix time

    void note(const NamedFamily& family, const KnownGeneration& generation);
    void noteLargestOf(const Past& other);
    /// Null if none is known.
    [[nodiscard]] const KnownGeneration* largestOf(const Generation& member) const;
};

} // namespace tidemark
