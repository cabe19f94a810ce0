#pragma once

#include "core/base/bytes.h"

// The two kinds of keep rule.
namespace tidemark {

/// A glob as Redis reads it (* ? [a-z] [^a] and \), against the whole key.
bool globMatches(BytesView glob, BytesView key);

/// Whether the text has a word such as "session", "lock" or "queue". Case is ignored, and a word ends at any
/// non-letter or camelCase step.
bool hasKeepWord(BytesView text);

} // namespace tidemark
