#pragma once

#include "core/history/archive.h"

namespace tidemark {

/// How memory grew before anybody watched, from the keys that still exist. All other memory is taken to have been as
/// it is now. It is never stored. Empty where the evidence is too thin. A pure function.
Archive reconstruct(const Picture& picture, double unixNow);

} // namespace tidemark
