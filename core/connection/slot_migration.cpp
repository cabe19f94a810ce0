#include "core/connection/slot_migration.h"

#include <QRegularExpression>

#include <algorithm>

namespace tidemark {
namespace {

/// Redis counts its tasks, and then the removal of the keys that have left.
bool hasMigrationTasks(const Reply& clusterInfo) {
    static const QRegularExpression active("cluster_slot_migration_active_(tasks|trim_running):[1-9]");
    return QString::fromLatin1(QByteArrayView(clusterInfo.text())).contains(active);
}

/// Valkey lists its jobs, finished ones too.
bool hasMigrationJobs(const Reply& jobs) {
    return std::ranges::any_of(jobs.lists(), [](const std::vector<BytesView>& job) {
        const BytesView state = fieldIn(job, "state");
        return state != "success" && state != "failed" && state != "cancelled";
    });
}

} // namespace

bool isMigratingSlots(Node& node) {
    const ServerInfo::SlotMigration kind = node.info().slotMigration;
    if (kind == ServerInfo::SlotMigration::None)
        return false;
    const bool byTasks = kind == ServerInfo::SlotMigration::Tasks;
    const Reply reply = node.connection().ask({"CLUSTER", byTasks ? "INFO" : "GETSLOTMIGRATIONS"});
    if (reply.isError())
        return node.info().isMigratingSlots;
    return byTasks ? hasMigrationTasks(reply) : hasMigrationJobs(reply);
}

} // namespace tidemark
