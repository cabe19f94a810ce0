#pragma once

#include "core/base/bytes.h"

namespace tidemark {

/// The name with its numbers, hashes and other ids starred: "user:*:cart".
Bytes patternOf(BytesView name);

/// The same with no part of a session's name in it.
Bytes discreetPatternOf(BytesView name);
/// A key's name as it may be shown: a session's gives way to its pattern, and what could be a token is cut short.
Bytes discreetName(BytesView name);

/// At most three patterns, commonest first, that most of these names fall under. Where words vary too, their ends
/// are starred. `fixed` is a part of the names that stays as it is, such as their version.
std::vector<Bytes> commonestPatterns(const std::vector<Bytes>& names, BytesView fixed = {});

} // namespace tidemark
