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
    /// Lifetime totals.
    struct Counters {
        std::optional<std::int64_t> hits, misses, expired, evicted, refusedWrites;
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
    bool hasConfigFile = false;
    bool forksToPersist = false;
    std::optional<std::int64_t> uptime;
    std::optional<double> unixTime;

    std::optional<std::int64_t> usedMemory; ///< the figure that the server holds against maxmemory
    std::optional<std::int64_t> maxMemory;  ///< 0 is no limit
    std::optional<std::int64_t> hostMemory;
    std::optional<std::int64_t> residentMemory;
    std::int64_t fragmentation = 0;
    std::int64_t uncountedMemory = 0; ///< replica and append-only buffers
    std::int64_t ownMemory = 0;       ///< start-up allocations, client buffers and the replication backlog
    Bytes policy;

    /// The running and the last forks' durations. Reads in that time did not reach any idle time.
    double forkSeconds = 0;
    bool isForking = false;
    double runningForkSeconds = 0;
    std::int64_t forks = 0;
    double lastForkSeconds = 0;
    double sinceLastFork = 0; ///< seconds, at least: only a save leaves a date

    bool sharesIntegers = true; ///< keys that hold the same small integer have one object, and one idle time
    bool loadedKeys = false;    ///< from a file or a full sync; true where the server does not say
    bool restoredKeys = false;  ///< with RESTORE, which can set any idle time
    bool reconfigured = false;  ///< CONFIG SET has been used; true where the server does not say
    /// When it last became a replica's primary or synchronised with its own. Asked only where that decides something.
    std::optional<double> linkedAt;
    /// The server's own words, while it turns writes away for a cause other than memory.
    std::optional<QString> writeFault;

    Counters counters;
    std::map<int, Database> databases;
    std::vector<Address> replicas;

    [[nodiscard]] Database database(int number) const;
    [[nodiscard]] bool policyRecordsReads() const;
    /// Whether reaching the limit makes the server evict, and not refuse writes.
    [[nodiscard]] bool hasKeysToEvict() const;
};

ServerInfo parseInfo(BytesView text);

/// A cluster's primaries as one server. A sum with an unknown part is unknown.
ServerInfo sumOf(const std::vector<ServerInfo>& primaries);

} // namespace tidemark
