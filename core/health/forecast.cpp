#include "core/health/forecast.h"

#include "core/base/format.h"
#include "core/base/tr.h"

namespace tidemark {

std::optional<Forecast> forecastDeploy(const Picture& picture, const Past& past) {
    const auto live = sizeFromServer(picture, past);
    if (!live || !picture.memory.limit || picture.memory.nodes.empty())
        return std::nullopt;
    double free = std::numeric_limits<double>::max();
    double freeAfterPurge = free;
    for (const NodeLoad& node : picture.memory.nodes) {
        free = std::min(free, node.limit.value_or(0) - node.used);
        freeAfterPurge = std::min(freeAfterPurge, node.limit.value_or(0) - node.used + node.deadBytes);
    }
    Forecast forecast{.needed = live->deployBytes + live->growth,
                      .growth = live->growth,
                      .free = picture.memory.refusing ? 0 : std::max(0.0, free),
                      .atLeast = live->input.atLeast,
                      .basis = live->basis};
    if (forecast.needed > forecast.free)
        forecast.answer =
            forecast.needed <= freeAfterPurge ? Forecast::Answer::FitsAfterPurge : Forecast::Answer::DoesNotFit;
    return forecast;
}

QString answerText(const Forecast& forecast, const Memory& memory) {
    if (forecast.answer == Forecast::Answer::Fits)
        return forecast.atLeast ? Tr::tr("Fits so far") : Tr::tr("Fits");
    if (memory.evicts)
        return Tr::tr("Will evict");
    return forecast.answer == Forecast::Answer::FitsAfterPurge ? Tr::tr("Needs a purge") : Tr::tr("Does not fit");
}

QString roomText(const Forecast& forecast) {
    constexpr double worthNaming = 0.05;
    if (forecast.growth < forecast.needed * worthNaming)
        return Tr::tr("It needs %1, and %2 is free.").arg(sizeText(forecast.needed), sizeText(forecast.free));
    return Tr::tr("It needs %1, the current generation may grow by %2, and %3 is free.")
        .arg(sizeText(forecast.needed - forecast.growth), sizeText(forecast.growth), sizeText(forecast.free));
}

} // namespace tidemark
