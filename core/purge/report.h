#pragma once

#include "core/model/plan.h"

namespace tidemark {

/// What a purge did. The counts come from the server's replies, so they never overstate.
struct Report {
    enum class End {
        Done,
        Cancelled,
        Stopped, ///< a generation was used again, named current or pinned
        Failed,
        Refused,
    };
    struct Purged {
        GenerationId id;
        Bytes familyName;
        std::int64_t keys = 0;
        std::optional<double> bytes;  ///< expected to be freed by removing those keys
        std::int64_t checkedKeys = 0; ///< how many it had
    };

    static constexpr auto sweepMark = "sweep"; // stored, and never a layout

    End end = End::Done;
    QString why; ///< a sentence, unless done or cancelled
    std::vector<Purged> purged;
    std::vector<Spared> spared;
    std::int64_t keptKeys = 0;
    std::int64_t unansweredKeys = 0; ///< with no TTL, in the generations that were to go
    QString heldBack;                ///< a sentence, if those are most of some generation
    std::optional<std::int64_t> usedBefore;
    std::optional<std::int64_t> usedAfter;
    bool isStillFreeing = false; ///< so `usedAfter` will fall further
    double seconds = 0;
    double unixTime = 0;
    QString layouts;

    /// "v41, v42" or "300 generations"
    [[nodiscard]] QString versionsText() const;
    [[nodiscard]] std::int64_t removedKeys() const;
    [[nodiscard]] std::optional<double> expectedBytes() const;
    /// "Removed 45,611 keys of v41, v42 in 0.4 s."
    [[nodiscard]] QString title() const;
    /// "Memory went from 252 MB to 14.7 MB."
    [[nodiscard]] QString detail() const;

    /// A sweep is one entry under its glob, since what it removes is no generation.
    void nameAsSweep(const Bytes& glob, int database);
    [[nodiscard]] bool isSweep() const { return layouts == sweepMark; }
    /// Adds a later round of the same purge.
    void append(const Report& later);
    /// Adds the purge of a further database.
    void addDatabase(const Report& other);
};

} // namespace tidemark
