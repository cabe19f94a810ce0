#pragma once

#include "core/layout/scheme.h"
#include "core/model/figure.h"
#include "core/model/generation_id.h"

#include <array>
#include <map>
#include <memory>

namespace tidemark {

/// A generation, the kept keys, or the other keys that share a leading prefix.
struct GroupId {
    KeyKind kind = KeyKind::Other;
    Bytes name;
    Family family; ///< of a generation

    static GroupId of(const GenerationId& id) { return {KeyKind::Generation, id.version, id.family}; }
    /// All of another database that is in no generation.
    static GroupId ofDatabase(int number) { return {KeyKind::Kept, {}, {.database = number}}; }
    [[nodiscard]] GenerationId generation() const { return {name, family}; }
    auto operator<=>(const GroupId&) const = default;
};

/// Time left: under a minute, 10 minutes, an hour, 6 hours, a day, a week; longer; and no TTL.
using TtlHistogram = std::array<double, 8>;
std::size_t ttlBucket(std::optional<double> secondsLeft);

/// What says whether a key is cache, apart from its name.
struct KeyTraits {
    Bytes type;
    bool expires = false;
    bool isShared = false; ///< it holds a small integer that the server stores once, with one idle time for all
    bool isData = false;   ///< with no TTL, under another layout whose keys the owner has said are not cache

    auto operator<=>(const KeyTraits&) const = default;
};

/// Some of a generation's keys.
struct Portion {
    Figure keys;
    double bytes = 0;
    std::vector<Bytes> examples;

    Portion& operator+=(const Portion& other);
};

/// What one key shows of its past.
struct Stamp {
    double usedAt = 0;
    std::optional<double> expiresAt;
};

/// One group's figures. What could not be measured is empty.
struct Measure {
    Figure keys;
    std::optional<Figure> bytes; ///< the sum of MEMORY USAGE
    std::optional<Figure> withoutTtl;
    std::optional<Figure> inUse;
    std::optional<double> lastExpiry; ///< when the last of the keys that have a TTL expires
    TtlHistogram ttlShares{};
    std::map<QString, double> shareByNode;            ///< empty unless it is a cluster
    std::map<KeyTraits, Portion> portions;            ///< of a generation; empty if no key's traits were read
    std::shared_ptr<const std::vector<Bytes>> names;  ///< a few of a generation's
    std::shared_ptr<const std::vector<Stamp>> stamps; ///< a fair sample of a generation's

    Measure& operator+=(const Measure& other);
    [[nodiscard]] double byteCount() const { return bytes ? bytes->value : 0; }
};

using Census = std::map<GroupId, Measure>;

} // namespace tidemark
