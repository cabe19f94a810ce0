#include "core/connection/server_info.h"

#include <QByteArrayList>
#include <QVersionNumber>

#include <span>

namespace tidemark {
namespace {

/// Names and values, from INFO's lines or from the "a=1,b=2" inside one of them.
class Fields {
public:
    Fields(const QByteArray& text, char between, char assign) {
        for (const QByteArray& item : text.split(between))
            if (const auto split = item.indexOf(assign); split > 0)
                m_values.emplace(item.left(split), item.mid(split + 1).trimmed());
    }

    [[nodiscard]] QByteArray text(const QByteArray& name) const {
        const auto found = m_values.find(name);
        return found == m_values.end() ? QByteArray() : found->second;
    }

    /// Counters that wrapped or went negative are unknown.
    [[nodiscard]] std::optional<std::int64_t> number(const QByteArray& name) const {
        constexpr std::int64_t absurd = std::int64_t{1} << 53; // low enough to add up over a cluster
        bool ok = false;
        const std::int64_t value = text(name).toLongLong(&ok);
        return ok && value >= 0 && value < absurd ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] std::int64_t sum(std::initializer_list<const char*> names) const {
        std::int64_t total = 0;
        for (const char* name : names)
            total += number(name).value_or(0);
        return total;
    }

    [[nodiscard]] Fields inner(const QByteArray& name) const { return {text(name), ',', '='}; }

    [[nodiscard]] std::int64_t calls(const char* command) const {
        return inner(QByteArray("cmdstat_") + command).sum({"calls"});
    }

    [[nodiscard]] QByteArrayList namesStartingWith(const QByteArray& stem) const {
        QByteArrayList names;
        for (auto it = m_values.lower_bound(stem); it != m_values.end() && it->first.startsWith(stem); ++it)
            names << it->first;
        return names;
    }

    /// The numbers N for which there is a field named `stem`N.
    [[nodiscard]] std::vector<int> numbered(const QByteArray& stem) const {
        std::vector<int> numbers;
        for (const QByteArray& name : namesStartingWith(stem)) {
            bool ok = false;
            if (const int n = name.mid(stem.size()).toInt(&ok); ok)
                numbers.push_back(n);
        }
        return numbers;
    }

private:
    std::map<QByteArray, QByteArray> m_values;
};

void readIdentity(const Fields& fields, ServerInfo& info) {
    QString name;
    for (const char* product : {"Valkey", "Dragonfly", "Redis"}) {
        const QByteArray version = fields.text(QByteArray(product).toLower() + "_version");
        if (name.isEmpty() && !version.isEmpty()) {
            name = product;
            info.product = name + ' ' + printable(version.left(40).toStdString());
        }
    }
    const QByteArray mode = fields.text("redis_mode") + fields.text("server_mode");
    info.runId = fields.text("run_id").toStdString();
    info.replicationId = fields.text("master_replid").toStdString();
    info.isReplica = fields.text("role") == "slave" || fields.text("role") == "replica";
    info.isCluster = fields.text("cluster_enabled") == "1" || mode.startsWith("cluster");
    info.isSentinel = mode.startsWith("sentinel");
    // Proxies and other engines do not report the reference server's own internals.
    if (name != "Dragonfly" && !info.runId.empty() && fields.number("lru_clock") &&
        fields.number("mem_not_counted_for_evict")) {
        const auto version = QVersionNumber::fromString(QString(fields.text(name.toLower().toUtf8() + "_version")));
        const bool bySlot = info.isCluster && version >= QVersionNumber(7, 4);
        info.sharesIntegers = version < (name == "Valkey" ? QVersionNumber(9) : QVersionNumber(8, 8));
        info.cursor = bySlot ? ServerInfo::Cursor::SlotBySlot : ServerInfo::Cursor::ReversedBinary;
    }
    info.wasPromoted = !info.isReplica && fields.number("second_repl_offset");
    info.hasConfigFile = !fields.text("config_file").isEmpty();
    info.uptime = fields.number("uptime_in_seconds");
    info.clients = fields.sum({"connected_clients"});
    info.hasSubscribers = fields.sum({"pubsub_channels", "pubsub_patterns"}) > 0;
    info.largestOutput = fields.sum({"client_recent_max_output_buffer"});
    if (const auto micros = fields.number("server_time_usec"))
        info.unixTime = static_cast<double>(*micros) / 1e6;
}

void readMemory(const Fields& fields, ServerInfo& info) {
    const std::int64_t notCounted = fields.sum({"mem_not_counted_for_evict"});
    if (const auto used = fields.number("used_memory"); used > notCounted)
        info.usedMemory = *used - notCounted;
    info.uncountedMemory = notCounted;
    info.residentMemory = fields.number("used_memory_rss");
    info.fragmentation = fields.sum({"allocator_frag_bytes", "allocator_rss_bytes"});
    info.maxMemory = fields.number("maxmemory");
    if (const auto host = fields.number("total_system_memory"); host > 0)
        info.hostMemory = host;
    info.ownMemory = fields.sum({"used_memory_startup", "mem_clients_normal", "mem_replication_backlog"});
    info.tableMemory = std::max<std::int64_t>(0, fields.sum({"used_memory_overhead"}) - info.ownMemory - notCounted);
    info.stillToFree = fields.sum({"lazyfree_pending_objects"});
    info.policy = fields.text("maxmemory_policy").toStdString();
}

void readForks(const Fields& fields, ServerInfo& info) {
    const auto seconds = [&](std::initializer_list<const char*> names) {
        return static_cast<double>(fields.sum(names));
    };
    // The last two stand for any kind of child that has no field of its own.
    info.isForking = fields.sum({"rdb_bgsave_in_progress", "aof_rewrite_in_progress", "module_fork_in_progress",
                                 "slot_migration_fork_in_progress", "current_save_keys_total", "current_cow_size"}) > 0;
    info.runningForkSeconds = seconds({"rdb_current_bgsave_time_sec", "aof_current_rewrite_time_sec"});
    info.lastForkSeconds = seconds({"rdb_last_bgsave_time_sec", "aof_last_rewrite_time_sec"});
    info.forkSeconds = info.runningForkSeconds + info.lastForkSeconds;
    info.forks = fields.sum({"total_forks"});
    info.forksToPersist = fields.sum({"aof_enabled", "total_forks", "connected_slaves"}) > 0;
    const auto saved = fields.number("rdb_last_save_time");
    if (saved && info.unixTime && fields.text("rdb_last_bgsave_status") == "ok" &&
        fields.sum({"aof_last_rewrite_time_sec", "sync_full", "module_fork_last_cow_size",
                    "total_net_cluster_slot_export_bytes"}) == 0 &&
        fields.calls("cluster|syncslots") == 0)
        info.sinceLastFork = std::max(0.0, *info.unixTime - static_cast<double>(*saved) - 1);
}

/// What may have set idle times other than the keys' use.
void readPast(const Fields& fields, ServerInfo& info) {
    const auto called = [&](const char* command) { return fields.calls(command) > 0; };
    info.loadedKeys = fields.number("rdb_last_load_keys_loaded");
    info.restoredKeys = called("restore") || called("restore-asking");
    info.reconfigured = fields.namesStartingWith("cmdstat_").empty() || called("config") || called("config|set") ||
                        called("config|resetstat");
}

void readReplication(const Fields& fields, ServerInfo& info) {
    // Backup tools show as replicas too. They announce no port, acknowledge nothing, and ask by SYNC and not PSYNC.
    std::int64_t possibleTools = fields.calls("sync");
    const bool statsWereReset = fields.calls("config|resetstat") + fields.calls("config") > 0;
    const bool onlyTools = possibleTools > 0 && fields.calls("psync") == 0 && !statsWereReset && !info.wasPromoted;
    for (const int number : fields.numbered("slave")) {
        const Fields replica = fields.inner("slave" + QByteArray::number(number));
        const Address address{printable(replica.text("ip").toStdString()), static_cast<quint16>(replica.sum({"port"}))};
        if (address.port != 0)
            info.replicas.push_back(address);
        else if (replica.sum({"offset"}) > 0 || possibleTools-- <= 0)
            info.portlessReplicas.push_back(address);
    }
    info.keepsBacklog = !info.isReplica && fields.number("repl_backlog_active") == 1 && !onlyTools;
    if (fields.text("master_link_status") == "down") {
        const std::int64_t uptime = info.uptime.value_or(0);
        info.secondsUnlinked =
            static_cast<double>(std::min(uptime, fields.number("master_link_down_since_seconds").value_or(uptime)));
    }
}

void readWriteFaults(const Fields& fields, ServerInfo& info) {
    info.saveFailed = fields.text("rdb_last_bgsave_status") == "err";
    info.appendFailed = fields.text("aof_last_write_status") == "err" && fields.number("aof_enabled") == 1;
    if (!info.isReplica)
        info.goodReplicas = fields.number("min_slaves_good_slaves");
    info.counters.refusedForReplicas = fields.inner("errorstat_NOREPLICAS").sum({"count"});
}

void readSlotMigration(const Fields& fields, ServerInfo& info) {
    if (info.isCluster && fields.number("mem_cluster_slot_migration_output_buffer")) {
        info.slotMigration = ServerInfo::SlotMigration::Tasks;
        // The source counts a migration's links among its replicas, and does not list them.
        info.isMigratingSlots = fields.sum({"connected_slaves"}) > std::ssize(fields.numbered("slave"));
    } else if (info.isCluster && fields.number("mem_cluster_slot_export")) {
        info.slotMigration = ServerInfo::SlotMigration::Jobs;
        info.isMigratingSlots =
            fields.sum({"mem_cluster_slot_export", "mem_cluster_slot_import", "slot_migration_fork_in_progress"}) > 0;
    }
}

void readBusyTime(const Fields& fields, ServerInfo::Counters& counters) {
    constexpr double parseMicros = 0.4; // for each command, which its own statistics leave out
    const QByteArrayList ours{"scan", "object", "memory", "pttl", "type", "unlink", "randomkey", "info"};
    for (const QByteArray& name : fields.namesStartingWith("cmdstat_")) {
        const Fields command = fields.inner(name);
        const double micros =
            static_cast<double>(command.sum({"usec"})) + static_cast<double>(command.sum({"calls"})) * parseMicros;
        (ours.contains(name.mid(name.indexOf('_') + 1).split('|').front()) ? counters.ownSeconds
                                                                           : counters.othersSeconds) += micros / 1e6;
    }
    counters.socketReads = fields.sum({"total_reads_processed"});
}

} // namespace

ServerInfo::Database ServerInfo::database(int number) const {
    const auto found = databases.find(number);
    return found == databases.end() ? Database() : found->second;
}

bool ServerInfo::policyRecordsReads() const {
    return !policy.ends_with("-lfu") && !policy.ends_with("-lrm");
}

bool ServerInfo::isFull() const {
    constexpr double slack = 0.999; // buffers come and go
    return maxMemory > 0 && usedMemory && static_cast<double>(*usedMemory) > static_cast<double>(*maxMemory) * slack &&
           !hasKeysToEvict();
}

bool ServerInfo::hasKeysToEvict() const {
    if (!policy.starts_with("volatile-"))
        return !policy.empty() && policy != "noeviction";
    double keys = 0;
    double expiring = 0;
    for (const auto& [number, counts] : databases) {
        keys += static_cast<double>(counts.keys);
        expiring += static_cast<double>(counts.expiring);
    }
    return expiring > keys / 20;
}

ServerInfo parseInfo(BytesView text) {
    const Fields fields(QByteArrayView(text).toByteArray(), '\n', ':');
    ServerInfo info;
    readIdentity(fields, info);
    readMemory(fields, info);

    readForks(fields, info);
    readPast(fields, info);
    readReplication(fields, info);
    readWriteFaults(fields, info);
    readSlotMigration(fields, info);
    readBusyTime(fields, info.counters);
    info.counters.hits = fields.number("keyspace_hits");
    info.counters.misses = fields.number("keyspace_misses");
    info.counters.expired = fields.number("expired_keys");
    info.counters.evicted = fields.number("evicted_keys");
    if (text.contains("# Errorstats")) // the line is absent until the first refusal
        info.counters.refusedWrites = fields.inner("errorstat_OOM").sum({"count"});
    for (const char* probe : {"cmdstat_object", "cmdstat_object|idletime", "cmdstat_object|refcount",
                              "cmdstat_object|freq", "cmdstat_pttl", "cmdstat_type"})
        info.counters.probes += fields.inner(probe).sum({"calls"});

    for (const int number : fields.numbered("db")) {
        const Fields database = fields.inner("db" + QByteArray::number(number));
        info.databases[number] = {.keys = database.sum({"keys"}),
                                  .expiring = database.sum({"expires"}),
                                  .withExpiringFields = database.sum({"subexpiry", "keys_with_volatile_items"})};
    }
    return info;
}

ServerInfo sumOf(const std::vector<ServerInfo>& primaries) {
    using Counters = ServerInfo::Counters;
    const auto add = [](std::optional<std::int64_t>& sum, const std::optional<std::int64_t>& part) {
        sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    };
    ServerInfo sum = primaries.front();
    for (const ServerInfo& node : std::span(primaries).subspan(1)) {
        sum.at = std::max(sum.at, node.at);
        sum.runId += node.runId;
        sum.isReplica = sum.isReplica || node.isReplica;
        sum.writeFault = sum.writeFault ? sum.writeFault : node.writeFault;
        sum.hasConfigFile = sum.hasConfigFile && node.hasConfigFile;
        sum.forksToPersist = sum.forksToPersist || node.forksToPersist;
        if (!node.policyRecordsReads() || (sum.policyRecordsReads() && node.policy == "noeviction"))
            sum.policy = node.policy; // the one that matters most
        add(sum.usedMemory, node.usedMemory);
        const bool unlimited = sum.maxMemory == 0 || node.maxMemory == 0;
        add(sum.maxMemory, node.maxMemory);
        sum.maxMemory = unlimited ? 0 : sum.maxMemory;
        sum.tableMemory += node.tableMemory;
        sum.stillToFree += node.stillToFree;
        sum.ownMemory += node.ownMemory;
        for (const auto counter :
             {&Counters::hits, &Counters::misses, &Counters::expired, &Counters::evicted, &Counters::refusedWrites})
            add(sum.counters.*counter, node.counters.*counter);
        sum.counters.probes += node.counters.probes;
        for (const auto& [number, counts] : node.databases) {
            sum.databases[number].keys += counts.keys;
            sum.databases[number].expiring += counts.expiring;
            sum.databases[number].withExpiringFields += counts.withExpiringFields;
        }
        sum.replicas.insert(sum.replicas.end(), node.replicas.begin(), node.replicas.end());
    }
    return sum;
}

} // namespace tidemark
