#pragma once

#include "core/census/pattern_table.h"
#include "core/verdict/policy.h"

namespace tidemark {

/// Counts what a sweep's check finds, for its plan.
class SweepTally {
public:
    void note(const GroupId& group, const ProbedKey& key, KeyFate fate, double now);
    /// Fills in what the picture says of a sweep. Sizes gain `overheadPerKey`.
    void addTo(Picture& picture, double overheadPerKey);
    /// The keys that were used too lately, as one entry for the report.
    [[nodiscard]] std::optional<Spared> recent(const Sweep& sweep) const;

private:
    struct Found {
        Generation keys;
        std::vector<Bytes> names;
        std::set<Bytes> patterns; ///< of those names
        PatternTable removable{100};
    };

    std::map<GroupId, Found> m_found;
    std::int64_t m_kept = 0;
    std::int64_t m_recent = 0;
};

} // namespace tidemark
