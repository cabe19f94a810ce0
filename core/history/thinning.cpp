#include "core/history/thinning.h"

#include <array>
#include <cmath>

namespace tidemark {
namespace {

std::array<double, 3> peaksOf(const Timeline::Point& point) {
    const Rates& rates = point.rates;
    return {point.used, rates.refusedWrites.value_or(0) + rates.evicted.value_or(0), rates.misses.value_or(0)};
}

template <typename Width>
std::vector<bool> survivors(std::span<const Timeline::Point> points, const Width& widthAt) {
    std::vector<bool> kept(points.size());
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        const double width = widthAt(points[first].unixTime);
        const auto interval = [&](std::size_t i) { return std::floor(points[i].unixTime / width); };
        std::array<std::size_t, 3> best{first, first, first};
        for (end = first; end < points.size() && interval(end) == interval(first); ++end) {
            for (std::size_t kind = 0; kind < best.size(); ++kind)
                if (peaksOf(points[end]).at(kind) > peaksOf(points[best.at(kind)]).at(kind))
                    best.at(kind) = end;
            // A gap much shorter than the interval cannot be seen, and a flapping link would make endless ones.
            if (end > 0 && points[end].afterGap && points[end].unixTime - points[end - 1].unixTime >= width / 2)
                kept[end - 1] = kept[end] = true;
        }
        for (std::size_t kind = 0; kind < best.size(); ++kind)
            if (kind == 0 || peaksOf(points[best.at(kind)]).at(kind) > peaksOf(points[best[0]]).at(kind) * 1.5)
                kept[best.at(kind)] = true;
    }
    if (!points.empty())
        kept.front() = kept.back() = true;
    return kept;
}

} // namespace

std::vector<bool> survivorsAtWidth(std::span<const Timeline::Point> points, double seconds) {
    return survivors(points, [seconds](double) { return seconds; });
}

std::vector<bool> survivorsByAge(std::span<const Timeline::Point> points, double unixNow) {
    return survivors(points, [unixNow](double unixTime) {
        constexpr double hour = 3600;
        for (const auto& [age, width] : {std::pair{hour / 2, 0.25}, {6 * hour, 16.0}, {7 * 24 * hour, 256.0}})
            if (unixNow - unixTime < age)
                return width;
        return 1024.0;
    });
}

} // namespace tidemark
