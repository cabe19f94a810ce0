#pragma once

#include "core/layout/preview.h"

namespace tidemark {

/// A layout that seems to describe some of a server's keys.
struct Proposal {
    Layout layout;
    Preview preview;
    int database = 0;
};

/// Proposes layouts from key names alone, the one that holds the most memory first. A pure function.
std::vector<Proposal> discoverLayouts(KeySample sample);

/// The chosen layout, and the other proposed ones that have the same versions and so the same generations.
std::vector<Layout> withCompanions(const Proposal& chosen, const std::vector<Proposal>& all);

} // namespace tidemark
