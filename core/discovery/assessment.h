#pragma once

#include "core/discovery/outline.h"

namespace tidemark {

/// A candidate whose values pass for versions, and what speaks for it.
struct Assessment {
    const Candidate* candidate = nullptr;
    Outline outline;
    std::size_t scopes = 0;
    bool varies = false; ///< some scope has several values
    std::size_t recurringNames = 0;
    std::size_t replacedKeys = 0;
    std::optional<Behaviour::Takeover> latest;
    BytesView latestScope;

    /// One or two sentences for a person who is to accept it, with cautions on keys that do not expire and on
    /// the strangers that its layout also catches.
    [[nodiscard]] QString evidence(std::span<const BytesView> strangers) const;
};

/// Goes by behaviour first and spelling second. Each sign fails somewhere, which is why a person accepts a layout
/// before anything is deleted.
std::optional<Assessment> assess(const Candidate& candidate, const SortedKeys& keys);

} // namespace tidemark
