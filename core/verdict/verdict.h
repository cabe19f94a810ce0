#pragma once

#include "core/settings/rules.h"
#include "core/verdict/evidence.h"

namespace tidemark {

enum class State { Current, Live, Pinned, Unsure, Dead };

/// The state's name in JSON.
const char* stateId(State state);
QString stateText(State state);

struct Verdict {
    State state = State::Unsure;
    QString reason;
    bool named = false;              ///< current or pinned because a person or the pointer key said so
    std::optional<double> idle;      ///< seconds since the latest use that was seen
    std::optional<double> steadyUse; ///< the moment of its tenth most recent use
    std::optional<double> quietIn;   ///< while in use: seconds until it can be dead, if nothing touches it
    std::optional<Bytes> witness;    ///< while in use: a key that shows it
    std::optional<Bytes> overtaken;  ///< named current, but this other version has replaced it

    /// By the evidence alone, whatever it is named as. With no legible idle time, neither is true.
    [[nodiscard]] bool isInUse() const { return quietIn.has_value(); }
    [[nodiscard]] bool isQuiet() const { return idle && !quietIn; }
};

using Verdicts = std::map<Bytes, Verdict, std::less<>>;

/// The three rules for "dead", and the states that stand in their way. A pure function.
Verdicts judge(const Evidence& evidence, const Rules& rules);

/// The versions that the person and the pointer key name as current.
std::set<Bytes> namedCurrent(const Evidence& evidence, const Rules& rules);

} // namespace tidemark
