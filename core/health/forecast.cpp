#include "core/health/forecast.h"

namespace tidemark {

std::optional<Forecast> forecastDeploy(const Picture& picture, const std::optional<KnownGeneration>& largestPurged) {
    const auto live = sizeFromServer(picture, largestPurged);
    if (!live || !picture.memory.used || !picture.memory.limit)
        return std::nullopt;
    const double generation = live->input.keys * live->input.keyBytes;
    Forecast forecast{.needed = generation,
                      .free = std::max(0.0, static_cast<double>(*picture.memory.limit - *picture.memory.used)),
                      .atLeast = live->input.atLeast};
    if (picture.seen.rates.keyGrowth > 0 && !picture.versions(State::Current).empty())
        forecast.needed += std::max(0.0, generation - picture.footprint(State::Current));
    if (forecast.needed > forecast.free)
        forecast.answer = forecast.needed <= forecast.free + picture.footprint(State::Dead)
                              ? Forecast::Answer::FitsAfterPurge
                              : Forecast::Answer::DoesNotFit;
    return forecast;
}

} // namespace tidemark
