#pragma once

#include "core/connection/target.h"

#include <cstdint>
#include <map>
#include <optional>

namespace tidemark {

/// What one node said about itself at one moment. A field that the server left out or garbled is empty.
struct ServerInfo {
    struct Database {
        std::int64_t keys = 0;
        std::int64_t expiring = 0;
        std::int64_t withExpiringFields = 0;
    };
    /// How SCAN's cursor is known to count, which says whether a walk can be split into lanes.
    enum class Cursor { Unknown, ReversedBinary, SlotBySlot };
    /// How a cluster node reports atomic slot migration: not at all, as Redis does, or as Valkey does.
    enum class SlotMigration { None, Tasks, Jobs };
    /// Lifetime totals.
    struct Counters {
        std::optional<std::int64_t> hits, misses, expired, evicted, refusedWrites;
        std::int64_t refusedForReplicas = 0;
        /// OBJECT, TYPE and PTTL calls, which the server counts as hits although they read no value.
        std::int64_t probes = 0;
        /// About how long the server has spent on commands of the kinds that Tidemark does not send.
        double othersSeconds = 0;
        double ownSeconds = 0; ///< and on the kinds that it does
        std::int64_t socketReads = 0;
    };

    QString address;
    double at = 0;
    bool denied = false; ///< INFO is not allowed, so nearly everything is unknown

    QString product; ///< "Redis 7.0.15"
    Bytes runId;
    Bytes replicationId;
    bool isReplica = false;
    bool isCluster = false;
    bool isSentinel = false;
    bool wasPromoted = false; ///< it has been a replica of another primary
    Cursor cursor = Cursor::Unknown;
    SlotMigration slotMigration = SlotMigration::None;
    bool isMigratingSlots = false; ///< as far as INFO shows, which misses the start and the end
    bool keepsBacklog = false;     ///< for replicas, which it does until an hour after the last has gone
    bool hasConfigFile = false;
    bool forksToPersist = false;
    std::optional<std::int64_t> uptime;
    std::optional<double> unixTime;
    std::int64_t clients = 0;
    bool hasSubscribers = false;
    std::int64_t largestOutput = 0; ///< of any client, in the last few seconds

    std::optional<std::int64_t> usedMemory; ///< the figure that the server holds against maxmemory
    std::optional<std::int64_t> maxMemory;  ///< 0 is no limit
    std::optional<std::int64_t> hostMemory;
    std::optional<std::int64_t> residentMemory;
    std::int64_t fragmentation = 0;
    std::int64_t uncountedMemory = 0; ///< replica and append-only buffers
    std::int64_t ownMemory = 0;       ///< start-up allocations, client buffers and the replication backlog
    std::int64_t tableMemory = 0;     ///< its hash tables, with both halves of one that is growing, where it says
    std::int64_t stillToFree = 0;     ///< unlinked values
    Bytes policy;

    /// The running and the last forks' durations. Reads in that time did not reach any idle time.
    double forkSeconds = 0;
    bool isForking = false;
    double runningForkSeconds = 0;
    std::int64_t forks = 0;
    double lastForkSeconds = 0;
    double sinceLastFork = 0; ///< seconds, at least: only a save leaves a date

    bool sharesIntegers = true; ///< keys that hold the same small integer have one object, and one idle time
    std::optional<std::int64_t> loadedKeys = 0; ///< from a file or a full sync; Redis 6 does not say
    bool restoredKeys = false;                  ///< with RESTORE, which can set any idle time
    bool reconfigured = false;                  ///< CONFIG SET has been used; true where the server does not say
    /// At the latest, when it was promoted, or as a replica when it last synchronised. Asked only where that decides
    /// something.
    std::optional<double> linkedAt;
    double secondsUnlinked = 0; ///< of a replica that has lost its primary

    /// While it turns writes away for a cause other than memory, that cause: "its last save to disk failed".
    std::optional<QString> writeFault;
    bool saveFailed = false; ///< which stops writes only under some settings
    bool appendFailed = false;
    std::optional<std::int64_t> goodReplicas; ///< where min-replicas-to-write applies

    Counters counters;
    std::map<int, Database> databases;
    std::vector<Address> replicas;
    std::vector<Address> portlessReplicas; ///< they serve reads, on a Unix socket, and cannot be dialled

    [[nodiscard]] bool hasReplicas() const { return !replicas.empty() || !portlessReplicas.empty(); }
    /// Under an LRU policy, snapshots carry idle times.
    [[nodiscard]] bool hasLruPolicy() const { return policy.ends_with("-lru"); }
    [[nodiscard]] Database database(int number) const;
    [[nodiscard]] bool policyRecordsReads() const;
    /// Whether reaching the limit makes the server evict, and not refuse writes.
    [[nodiscard]] bool hasKeysToEvict() const;
    /// It is at its limit, with nothing to evict.
    [[nodiscard]] bool isFull() const;
};

ServerInfo parseInfo(BytesView text);

/// A cluster's primaries as one server. A sum with an unknown part is unknown.
ServerInfo sumOf(const std::vector<ServerInfo>& primaries);

} // namespace tidemark
