#pragma once

#include "core/layout/preview.h"
#include "core/model/rules.h"

namespace tidemark {

/// A layout that seems to describe some of a database's keys.
struct Proposal {
    Layout layout;
    Preview preview;
    QString evidence; ///< plain text
    int database = 0; ///< for the caller to fill in
};

/// Proposes layouts from the names and last uses of one database's keys. Those with several versions come first, by
/// memory, but one that also catches other keys comes last, since the first layout that matches decides. A pure
/// function.
std::vector<Proposal> discoverLayouts(KeySample sample);

/// The chosen layout, and the others proposed in its database that have the same versions, as an index has.
std::vector<Layout> withCompanions(const Proposal& chosen, const std::vector<Proposal>& all);

/// Adds the layouts after those that were accepted before. Layouts that were never accepted are replaced.
RulesEdit accepting(std::vector<Layout> layouts);

} // namespace tidemark
