#pragma once

#include "core/layout/keep_audit.h"
#include "core/layout/sampled_key.h"
#include "core/model/measure.h"

namespace tidemark {

struct PortionTally {
    std::int64_t keys = 0;
    SizeSample sizes;
    std::vector<Bytes> examples;
    std::set<Bytes> patterns; ///< theirs
};

/// What was counted and probed in one group.
struct GroupTally {
    std::int64_t keys = 0;
    /// The first keys are all measured, and the later ones at random. A walk's order can follow size, as in a cluster
    /// with hash tags, so the first cannot stand for the rest.
    std::int64_t laterKeys = 0;
    SizeSample sizes;
    SizeSample laterSizes;
    std::int64_t sizesGone = 0;                 ///< first keys that had vanished when their size was asked
    std::map<QString, std::int64_t> keysByNode; ///< for a generation in a cluster, by the primary's address

    std::int64_t ttlsRead = 0;
    TtlHistogram ttls{};
    double lastExpiry = 0;
    std::map<KeyTraits, PortionTally> portions; ///< of the keys whose TTLs were read
    std::shared_ptr<std::vector<Bytes>> names;
    std::shared_ptr<std::vector<Stamp>> stamps;

    std::int64_t usesRead = 0;
    std::int64_t inUse = 0; ///< used within the quiet period

    void merge(const GroupTally& other);
};

/// The raw result of a walk or a random draw.
struct Tally {
    bool whole = false; ///< every key was seen once
    std::int64_t keys = 0;
    std::map<GroupId, GroupTally> groups;
    bool sizesDenied = false;
    bool hasLargeCollections = false;
    std::map<GenerationId, KeepAudit::Miss> missedKeepRules;
    /// Some of the keys, for the layout editor and layout discovery. Every group has a few in it.
    std::vector<SampledKey> sample;

    /// Pools the counts of another random draw with these.
    void merge(const Tally& other);
    /// Whether two random draws are too unlike to be of the same keyspace.
    [[nodiscard]] bool differsFrom(const Tally& other) const;
};

} // namespace tidemark
