#pragma once

#include "core/model/picture.h"

namespace tidemark {

using Verdicts = std::map<Bytes, Verdict, std::less<>>;

/// The three rules for "dead", and the states that stand in their way. A pure function.
Verdicts judge(const Evidence& evidence, const Rules& rules);

/// The versions that the person and the pointer key name as current.
std::set<Bytes> namedCurrent(const Evidence& evidence, const Rules& rules);

} // namespace tidemark
