#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// A purge does not guess, and neither does it delete what a person tried to keep. Returns its refusal if a pin, a
/// current version or a keep rule protects nothing, but was surely meant for keys that would go. A pure function.
std::optional<QString> mistypedRule(const Picture& picture, const std::vector<const Generation*>& doomed);

} // namespace tidemark
