#pragma once

#include "core/census/key_probe.h"
#include "core/layout/varying_words.h"
#include "core/model/inventory.h"

#include <unordered_map>

namespace tidemark {

/// What was counted and probed under one pattern.
struct PatternTally {
    std::int64_t keys = 0;
    SizeSample sizes;
    double largestKey = 0;
    std::int64_t asked = 0; ///< for their details, as a fair sample

    std::int64_t read = 0; ///< of those, the ones that answered
    std::int64_t versioned = 0;
    std::int64_t ttlsRead = 0;
    std::int64_t withoutTtl = 0;
    BytesByAge sampledByAge{};
    BytesByAge heavyByAge{}; ///< keys that are too large to stand for others, and are all asked
    std::optional<Idle> idle;
    std::set<Bytes> types;

    void merge(const PatternTally& other);
};

/// Tallies by pattern, in bounded memory however many different names there are.
class PatternTable {
public:
    /// It ends with at most `most` patterns, and never holds more than a few times that.
    explicit PatternTable(std::size_t most = 1000) : m_most(most) {}

    /// Valid until the next call.
    PatternTally& tallyOf(BytesView name);
    /// Merges the patterns that differ in a varying word, and hands them all over.
    std::unordered_map<Bytes, PatternTally> finish();

private:
    void condense(std::size_t most);

    std::size_t m_most;
    VaryingWords m_words;
    std::unordered_map<Bytes, PatternTally> m_tallies;
};

} // namespace tidemark
