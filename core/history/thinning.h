#pragma once

#include "core/history/timeline.h"

#include <span>

// Which points to keep. Time is cut into fixed intervals, so that the result does not shimmer as points are added.
// Each interval keeps its peak of memory and its worst rates, and a gap keeps the points on both sides of it.
namespace tidemark {

std::vector<bool> survivorsAtWidth(std::span<const Timeline::Point> points, double seconds);

/// Everything from the last half hour, and ever wider intervals before that: at most about 25,000 points in 30 days.
std::vector<bool> survivorsByAge(std::span<const Timeline::Point> points, double unixNow);

} // namespace tidemark
