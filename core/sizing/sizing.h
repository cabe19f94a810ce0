#pragma once

#include "core/base/result.h"
#include "core/model/picture.h"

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

/// A generation that is known to have existed, on the server or in the history.
struct KnownGeneration {
    Bytes version;
    double keys = 0;
    double footprint = 0;
};

/// The inputs that a live server gives, and the generation that they come from.
struct LiveSizing {
    SizingInput input;
    Bytes version;
    double nodeShare = 1; ///< the most of a generation that one node holds; the input is for such a node
    QString basis;        ///< "v43, the largest generation on the server"
};

/// Keys are being added fast enough to make it 2% larger within a minute.
bool isWarmingUp(const Picture& picture, const Generation& generation);

/// The lowest of the nodes' limits.
std::optional<std::int64_t> limitPerNode(const Picture& picture);

std::optional<LiveSizing> sizeFromServer(const Picture& picture, const std::optional<KnownGeneration>& largestKnown);

} // namespace tidemark
