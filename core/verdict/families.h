#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// Gives each generation its family and its kin. The families are numbered from 0 in no particular order; returns how
/// many there are. Adds a doubt to the evidence if one has so many versions that they must be ids.
std::size_t findFamilies(std::vector<Generation>& generations, Evidence& evidence, const std::set<Bytes>& namedCurrent);

} // namespace tidemark
