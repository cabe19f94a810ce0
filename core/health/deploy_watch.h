#pragma once

#include "core/health/forecast.h"
#include "core/history/timeline.h"

namespace tidemark {

/// How the latest deploy or rollback is going.
struct DeployWatch {
    Bytes version;
    QString name;
    bool growing = false;
    std::optional<double> warmth; ///< its size against the largest other generation known
    std::optional<double> hitRatioBefore, lowestHitRatio, hitRatioNow;
    /// At the present rate of growth; empty if it should level off first.
    std::optional<double> secondsToRedLine, secondsToRefusal;

    /// "v43 is 62% warm · red line in 12 s · hit ratio was 96%, dipped to 57%, now 81%"
    [[nodiscard]] QString text() const;
};

/// Empty unless there has been one in the last half hour, or it is still growing. A pure function.
std::optional<DeployWatch> watchDeploy(const Picture& picture, const Timeline& timeline, double unixNow,
                                       const Past& past);

} // namespace tidemark
