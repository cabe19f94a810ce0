#pragma once

#include "core/discovery/behaviour.h"
#include "core/discovery/candidate.h"

namespace tidemark {

/// What stands around a candidate's version: fixed text, parts of the name, and the scope if there is one.
struct Outline {
    /// What varies before the version.
    enum class Gap { None, Name, OtherVersion, Scope };

    BytesView lead; ///< the fixed text on each side of the gap
    Gap gap = Gap::None;
    BytesView closing;
    BytesView scopeOpening; ///< the marks on each side of a scope that follows the version; empty if none does
    BytesView scopeClosing;

    [[nodiscard]] BytesView gapOf(const Candidate::Member& member) const;
    [[nodiscard]] BytesView scopeOf(const Candidate::Member& member) const;
    [[nodiscard]] Sighting sightingOf(const Candidate::Member& member) const;
};

/// Nothing if the candidate mixes keys that one layout cannot tell apart.
std::optional<Outline> outlineOf(const Candidate& candidate);

} // namespace tidemark
