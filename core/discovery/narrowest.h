#pragma once

#include "core/discovery/assessment.h"
#include "core/layout/layout.h"

namespace tidemark {

/// A layout that the real matcher has tried on the sample.
struct TriedLayout {
    Layout layout;
    std::vector<BytesView> strangers; ///< keys that it catches and the candidate does not explain
};

/// The layout that catches the candidate's keys and the fewest others, and leaves room for the next deploy's version.
/// Nothing if each way to write it catches too much else.
std::optional<TriedLayout> narrowestLayout(const Assessment& assessment, const SortedKeys& keys);

} // namespace tidemark
