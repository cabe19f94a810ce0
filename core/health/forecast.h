#pragma once

#include "core/sizing/live_sizing.h"

namespace tidemark {

/// Whether there is room for one more generation, on every node.
struct Forecast {
    enum class Answer { Fits, FitsAfterPurge, DoesNotFit };

    Answer answer = Answer::Fits;
    double needed = 0; ///< a generation as large as the largest known, and `growth`
    double growth = 0; ///< what the current generation would add on reaching that size
    double free = 0;
    bool atLeast = false;
    QString basis; ///< which generation it goes by
};

/// Empty with no limit or no generation to go by. A pure function.
std::optional<Forecast> forecastDeploy(const Picture& picture, const Past& past);

/// "Needs a purge"
QString answerText(const Forecast& forecast, const Memory& memory);
/// One sentence on what the deploy needs and what is free.
QString roomText(const Forecast& forecast);

} // namespace tidemark
