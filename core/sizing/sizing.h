#pragma once

#include "core/base/result.h"

#include <QString>

#include <optional>

// How much maxmemory a cache needs. Pure functions.
namespace tidemark {

struct SizingInput {
    static constexpr double usualGenerations = 2;
    static constexpr double usualHeadroom = 1.5;

    double keys = 0;
    double keyBytes = 0;
    double otherBytes = 0;
    double generations = usualGenerations;
    double headroom = usualHeadroom;
    std::optional<std::int64_t> limit;
    bool atLeast = false; ///< the generation has not reached its full size
};

enum class Fit { Ok, Tight, TooSmall };

struct Sizing {
    double generationBytes = 0;
    double peakBytes = 0;
    double minimumBytes = 0;
    std::int64_t recommendedBytes = 0;
    /// Empty with no limit, and where a limit would be ok for a generation that is still growing.
    std::optional<Fit> fit;
    std::optional<std::int64_t> deploysWithoutPurge; ///< after the first generation; empty with no limit
};

const char* fitId(Fit fit);

/// Refuses inputs that make no sense, naming which.
Result<Sizing> computeSizing(const SizingInput& input);

/// One sentence on the present limit.
QString fitText(const SizingInput& input, const Sizing& sizing);

/// The next of 256mb, 384mb, 512mb, 768mb, 1gb, 1536mb, …
std::int64_t customarySize(double bytes);

/// How many generations pile up when nothing purges them.
double generationsWithoutPurging(double deploysPerDay, double ttlDays);

} // namespace tidemark
