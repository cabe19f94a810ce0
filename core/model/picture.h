#pragma once

#include "core/connection/clients.h"
#include "core/layout/keep_audit.h"
#include "core/layout/sampled_key.h"
#include "core/model/evidence.h"
#include "core/model/plan.h"
#include "core/model/rates.h"
#include "core/model/rules.h"

#include <memory>

namespace tidemark {

/// What holds for a server as a whole, whichever database is looked at.
struct ServerFacts {
    Target target;   ///< with no passwords
    ServerInfo info; ///< the primaries added up
    std::vector<ServerInfo> primaries;
    std::vector<QString> missingNodes;
    std::vector<std::pair<Address, Bytes>> otherNodes; ///< for Target::otherNodes
    std::vector<KnownReplica> knownReplicas;
    std::shared_ptr<const std::vector<Client>> clients; ///< asked only while stragglers hold a generation
    std::optional<QString> gap;                         ///< why this is not all of the server, if that is so
    double roundTrip = 0;
    Rates rates; ///< over the last few seconds
    Rates trend; ///< over a little longer
    Rates minuteRates;
    std::optional<double> usualHitRatio;
    std::vector<std::pair<QString, double>> clockSkews; ///< how far each replica's clock is ahead of its primary's
};

/// What was learnt of one database's keys.
struct KeyspaceFacts {
    int database = 0;
    Scheme scheme;       ///< by which the keys were sorted
    Census census;       ///< empty in a picture, whose generations and other keys have taken the measures
    bool walked = false; ///< the figures rest on a walk of every key, not on a first sample
    bool sizesDenied = false;
    Evidence evidence;
    std::map<GenerationId, KeepAudit::Miss> missedKeepRules; ///< only a purge's check looks for them
    std::vector<Generation> swept; ///< what a sweep's check has found unused, by generation or prefix
    std::shared_ptr<const std::vector<SampledKey>> sample = std::make_shared<std::vector<SampledKey>>();
    std::shared_ptr<const std::vector<SampledKey>> discoverySample; ///< a watch's latest with idle times
};

/// What was learnt from a server, before any rule is applied.
struct Observation {
    ServerFacts server;
    KeyspaceFacts keyspace;
};

/// One primary. The limit, the red line and sizing apply to each by itself.
struct NodeLoad {
    QString address;
    double used = 0;
    std::optional<double> limit;
    std::int64_t keys = 0;
    std::size_t replicas = 0;
    double generationBytes = 0;
    double deadBytes = 0;

    [[nodiscard]] std::optional<double> ratio() const { return limit ? std::optional(used / *limit) : std::nullopt; }
};

struct Memory {
    std::optional<std::int64_t> used;
    std::optional<std::int64_t> limit; ///< the person's, or else maxmemory, over all nodes
    bool limitIsTyped = false;
    double redLine = 0;
    bool evicts = false; ///< a full cache is normal here
    bool refusing = false;

    std::vector<NodeLoad> nodes; ///< those that report their memory

    /// The one that drives the alarm. Null if none has a limit.
    [[nodiscard]] const NodeLoad* fullest() const;
    /// Of the fullest node.
    [[nodiscard]] std::optional<double> ratio() const;
    [[nodiscard]] bool overRedLine() const { return ratio() >= redLine; }
    /// Over the red line where that is not normal.
    [[nodiscard]] bool isAlarming() const { return overRedLine() && !evicts; }
    [[nodiscard]] QString ratioText() const;
};

/// Generations that replace one another, as a run of a picture's.
struct FamilyLoad {
    std::size_t first = 0;
    std::size_t count = 0;
    Measure measure;             ///< keys and bytes
    bool needsAttention = false; ///< something in it can be purged, or waits for an answer
};

struct Picture;

struct DatabaseLoad {
    int number = 0;
    std::int64_t keys = 0;
    std::optional<Figure> bytes;            ///< empty if it could not be looked at
    Measure unversioned;                    ///< its keys that are in no generation
    std::shared_ptr<const Picture> picture; ///< of it alone, where the server has several
};

/// One immutable view of a server under a person's rules: all that either program shows.
struct Picture : Observation {
    Rules rules;
    Memory memory;
    std::vector<Generation> generations; ///< by family; those in use first, then by how long they have been idle
    std::vector<FamilyLoad> families;    ///< those that need attention first, then the largest
    std::vector<std::size_t> byId;       ///< the generations' places, in the order of their ids
    std::vector<DatabaseLoad> databases; ///< all that have keys. The keyspace and the rules are those of the address's
    std::shared_ptr<const Picture> home; ///< of the address's database alone, where the server has others
    Measure kept;
    Measure other;
    std::vector<std::pair<Bytes, Measure>> prefixes; ///< the other keys, largest first
    std::optional<double> overhead;                  ///< makes the layers add up to used memory

    Plan plan; ///< of the plain purge, which is all that is offered unasked

    /// The picture under which that database's generations were judged.
    [[nodiscard]] const Picture& of(int database) const;
    /// The one that it was composed from.
    [[nodiscard]] Census census() const;
    /// That of each database which has keys and could be looked at.
    [[nodiscard]] std::vector<const Picture*> parts() const;
    /// The largest generation that only a few keys keep alive, if any.
    [[nodiscard]] const Generation* heldByStragglers() const;
    /// Some of its generations were found by a layout that nobody has accepted.
    [[nodiscard]] bool restsOnProposals() const;
    /// Every key of every database that can be looked at has been counted.
    [[nodiscard]] bool isCounted() const;
    /// Strays are not counted.
    [[nodiscard]] std::size_t familyCount() const;
    /// All of them, or among thousands those with a noticeable share of the keys.
    [[nodiscard]] std::vector<const Generation*> notable() const;
    [[nodiscard]] std::span<const Generation> membersOf(std::size_t family) const;
    [[nodiscard]] const Generation* find(const GenerationId& id) const;
    /// The first that has this version or full name.
    [[nodiscard]] const Generation* named(const Bytes& name) const;
    /// The versions that the person and the pointer keys name as current.
    [[nodiscard]] std::set<Bytes> namedCurrent() const;
    [[nodiscard]] std::vector<Bytes> versions() const;
    [[nodiscard]] std::vector<Bytes> versions(State state) const;
    /// Those of these names that no generation has.
    [[nodiscard]] std::vector<Bytes> withoutKeys(const std::set<Bytes>& names) const;
    [[nodiscard]] double footprint(State state) const;
    /// "replaced by v43", or for a live one "~1,200 keys in use; quiet in 40 s if left alone".
    [[nodiscard]] static QString reason(const Generation& generation);
};

} // namespace tidemark
