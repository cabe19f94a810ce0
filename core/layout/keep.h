#pragma once

#include "core/base/bytes.h"

#include <optional>

// The two kinds of keep rule.
namespace tidemark {

/// A glob as Redis reads it (* ? [a-z] [^a] and \), against the whole key.
bool globMatches(BytesView glob, BytesView key);

/// Whether the text has a word such as "session", "lock" or "queue". Case is ignored, and a word ends at any
/// non-letter or camelCase step.
bool hasKeepWord(BytesView text);
/// Where the first of those words that names a session ends. What follows it is usually the session's secret.
std::optional<std::size_t> endOfSessionWord(BytesView text);

/// A glob that matches just this text. With `starsVary`, its stars stay wild.
Bytes globOf(BytesView text, bool starsVary = false);

} // namespace tidemark
