#pragma once

#include "core/base/bytes.h"
#include "core/model/figure.h"

#include <array>
#include <set>
#include <vector>

namespace tidemark {

/// How long ago a key was last used.
enum class Age { Hour, Day, Week, Month, Longer, BeforeRestart, Unknown };
using BytesByAge = std::array<double, 7>;

/// How long something has gone unused.
struct Idle {
    double seconds = 0;
    bool atLeast = false; ///< a restart or a failover hides anything earlier

    [[nodiscard]] Age age() const;
    /// "41 days ago" or "at least 3 h ago"
    [[nodiscard]] QString text() const;
    auto operator<=>(const Idle&) const = default;
};

/// "this week"
QString ageText(Age age);

/// The keys of one database that have one pattern, or those of several patterns added up.
struct PatternLoad {
    int database = 0;
    Bytes pattern;
    Figure keys;
    std::optional<Figure> bytes; ///< the sum of MEMORY USAGE
    std::optional<Figure> withoutTtl;
    BytesByAge byAge{};
    std::optional<Idle> idle; ///< since the latest use that was seen
    std::set<Bytes> types;
    double versionedShare = 0; ///< of its keys, those that are in generations
    double largestKey = 0;

    PatternLoad& operator+=(const PatternLoad& other);
    [[nodiscard]] double byteCount() const { return bytes ? bytes->value : 0; }
    /// Not used for over a week.
    [[nodiscard]] double longUnusedBytes() const;
    [[nodiscard]] double shareWithoutTtl() const { return withoutTtl ? withoutTtl->value / keys.value : 0; }
    /// "hash" or "mixed"
    [[nodiscard]] QString typeText() const;
    [[nodiscard]] QString withoutTtlText() const;
};

struct LargeKey {
    int database = 0;
    Bytes name; ///< as it may be shown
    Figure bytes;
    Bytes type;
    std::optional<Idle> idle;
};

/// Whether one key of this size would hold much of a server.
bool isHuge(double bytes, double usedMemory);

/// Every key of a server, by pattern. It needs no layout.
struct Inventory {
    static constexpr std::size_t mostLargeKeys = 20;

    std::vector<PatternLoad> patterns; ///< largest first
    std::vector<LargeKey> largest;     ///< of the keys that were measured
    bool walked = true;                ///< and not sampled
    std::optional<QString> gap;        ///< why some keys are missing: a clause
    QString doubt;                     ///< why last uses are unknown or may be wrong: a clause
    double unixTime = 0;

    [[nodiscard]] PatternLoad total() const;
    [[nodiscard]] bool spansDatabases() const;
};

/// Patterns under those that they start like, to drill into.
struct PatternTree {
    PatternLoad load;
    std::vector<PatternTree> branches; ///< largest first
};

/// The root stands for the whole server.
PatternTree treeOf(const Inventory& inventory);

} // namespace tidemark
