#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// Applies the rules to what was seen. A pure function.
Picture compose(Observation observation, const Rules& rules);
/// The same keys, of one database, under other rules.
Picture compose(const Picture& picture, const Rules& rules);

/// The whole server: the address's database, with those of the others that could be looked at. Its plan covers every
/// database whose layouts were accepted.
Picture withOtherDatabases(Picture own, std::vector<Picture> others);

} // namespace tidemark
