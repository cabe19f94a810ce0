#pragma once

#include "core/base/result.h"
#include "core/model/inventory.h"
#include "core/model/measure.h"

namespace tidemark {

enum class State { Current, Live, Pinned, Unsure, Dead };

/// The state's name in JSON.
const char* stateId(State state);
QString stateText(State state);

/// The few keys that keep a replaced generation from being dead.
struct Stragglers {
    std::size_t count = 0;
    std::vector<Bytes> names; ///< the most recently used of them
    double restIdle = 0;      ///< seconds since any of its other keys was used
    Bytes successor;
};

struct Verdict {
    State state = State::Unsure;
    QString reason;
    bool kept = false;              ///< named, pinned or kept warm: no order removes it
    bool named = false;             ///< current or pinned because a person or the pointer key said so
    bool awaitsFork = false;        ///< dead, unless the fork that is running hides a rollback
    bool awaitsSuccessor = false;   ///< quiet, and nothing has been seen to replace it
    std::optional<double> idle;     ///< seconds since the latest use that was seen
    std::optional<double> quietIn;  ///< while in use: seconds until it can be dead, if nothing touches it
    std::optional<Bytes> witness;   ///< while in use: a key that shows it
    std::optional<double> age;      ///< seconds since its earliest known use
    std::optional<double> deadIn;   ///< while its silence could be its habit: seconds until it cannot
    std::optional<bool> warm;       ///< by its LFU counters
    bool servesAlone = false;       ///< current, and the rest of its family has stopped
    std::optional<Bytes> successor; ///< the version that has replaced it

    std::shared_ptr<const Stragglers> stragglers;

    /// By the evidence alone, whatever it is named as. With no legible idle time, neither is true.
    [[nodiscard]] bool isInUse() const { return quietIn.has_value(); }
    [[nodiscard]] bool isQuiet() const { return idle && !quietIn; }
};

struct Generation {
    GenerationId id;
    QString name;           ///< for sentences: the version, with its family if there are several
    std::size_t family = 0; ///< among the picture's
    Bytes familyName;
    std::size_t kin = 0;  ///< the same for those of a family that share names
    bool isStray = false; ///< too small to have a family
    Measure measure;
    Verdict verdict;
    double footprint = 0; ///< bytes with the per-key overhead: what a purge frees, and what sizing uses
    Portion removable;    ///< the keys that are cache, with their footprint
    double heldBytes = 0; ///< theirs by MEMORY USAGE, as its row shows
    Portion unanswered;   ///< those with no TTL, while nobody has said whether they are

    std::shared_ptr<const std::vector<PatternLoad>> patterns; ///< of the removable ones, in a sweep

    /// By its version alone, or as FAMILY=VERSION with either name of its family.
    [[nodiscard]] bool isAmong(const std::set<Bytes>& names) const;
};

/// Keys that a person has chosen by name, of which those go that have each been unused for long enough.
struct Sweep {
    static constexpr double shortest = 3600;

    Bytes glob;
    std::vector<Bytes> except; ///< globs
    double unusedFor = 0;
    std::optional<double>
        asOf; ///< the moment of the plan that the person saw, by which keys must have been unused for that long
    bool withoutTtl = false; ///< the person says, this once, that those with no TTL are cache too
};

/// For Sweep::unusedFor, as a person types it.
Result<double> parseUnusedFor(const QString& text);

/// Which keys a person asks to remove. It keeps its kind from the click to the last key.
struct Order {
    enum class Kind {
        Dead,   ///< those that are dead
        Force,  ///< those in `names`, used or not
        AllBut, ///< those that the one in `names` has taken over from; with no name, one that has no keys yet
        Sweep,  ///< those that `sweep` describes, in a generation or not
    };

    Kind kind = Kind::Dead;
    std::set<Bytes> names;
    bool vouched = false; ///< the same command names the one to keep as current, which lifts the guards
    std::optional<std::set<GenerationId>> only; ///< the person has seen a plan, and agreed to no others
    std::optional<int> database;                ///< where the names are, if not in the address's
    Sweep sweep;
};

struct Spared {
    GenerationId id;
    QString name;
    Bytes familyName;
    State state = State::Unsure;
    QString reason;
};

/// What an order may delete.
struct Plan {
    /// What must come first.
    enum class Hold { None, Acceptance, EndOfFork };

    std::vector<Generation> doomed; ///< longest idle first, so that the likeliest rollback target goes last
    std::vector<Spared> spared;
    std::vector<Generation> heldBack; ///< those that would go, but mostly wait for the answer on keys with no TTL
    double unansweredKeys = 0;        ///< in those and in the doomed
    std::optional<QString> refusal;   ///< why the order cannot be carried out at all
    Hold hold = Hold::None;
    double madeAt = 0;

    /// Adds that of another database.
    Plan& operator+=(const Plan& other);
    [[nodiscard]] std::set<GenerationId> ids() const;
    [[nodiscard]] bool reachesBeyond(int database) const;
    [[nodiscard]] double keys() const;
    /// What will be freed, if sizes are known.
    [[nodiscard]] std::optional<double> bytes() const;
    /// The same without the server's overhead for each key, so that it is the sum of the table's rows.
    [[nodiscard]] double heldBytes() const;
    /// Of a sweep: all the patterns of what goes, largest first.
    [[nodiscard]] std::vector<PatternLoad> patterns() const;
};

} // namespace tidemark
