#pragma once

#include "core/model/plan.h"
#include "core/verdict/life.h"

namespace tidemark {

/// One generation of a family, as its succession is judged.
struct Member {
    Generation* generation = nullptr;
    const Usage* usage = nullptr;
    Life life;
    bool isCurrent = false; ///< named so
    bool isPinned = false;
};

struct Circumstances {
    double quiet = 0;
    double quietEnd = 0; ///< of the generation in question, counting the reads that may have left no trace
    double now = 0;
    double startedAt = never; ///< the server, whose start is the first use of every key that it loaded
    bool refusesWrites = false;
};

/// Was it replaced?
struct Succession {
    enum class Habit {
        Seldom, ///< it is used seldom or in bursts
        Beside, ///< nothing took over from it
    };

    const Member* successor = nullptr; ///< the one that came next; null until some successor is at work
    Habit habit = Habit::Seldom;
    double silenceNeeded = 0; ///< seconds, for its silence to mean something
};

/// `family` has the members that were used after the candidate, or the nearest and the latest of them, and any whose
/// lives may lie inside its own. A pure function.
Succession successionOf(const Member& candidate, const std::vector<const Member*>& family,
                        const Circumstances& circumstances);

} // namespace tidemark
