#include "core/history/purge_log.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/history/database.h"
#include "core/history/timeline.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSqlQuery>
#include <QStandardPaths>

namespace tidemark {

void PurgeLog::add(const Report& report) {
    if (!report.purged.empty())
        entries.insert(entries.begin(), report);
}

void PurgeLog::addLargestTo(Past& past, const Scheme& scheme, int database) const {
    const QString layouts = scheme.layoutsText();
    const Family usual = usualFamily(scheme, database);
    for (const Report& entry : entries) {
        if (entry.layouts != layouts || entry.unixTime < unixNow() - Timeline::keptSeconds)
            continue;
        for (const Report::Purged& purged : entry.purged)
            if (const auto keys = static_cast<double>(purged.checkedKeys); purged.bytes > 0)
                past.note(purged.id.family.layout.empty() ? Past::NamedFamily(usual, usual.name())
                                                          : Past::NamedFamily(purged.id.family, purged.familyName),
                          {purged.id.version, keys, *purged.bytes * keys / static_cast<double>(purged.keys)});
    }
}

QString PurgeLog::totalText() const {
    double keys = 0;
    double bytes = 0;
    for (const Report& entry : entries) {
        for (const Report::Purged& purged : entry.purged) {
            keys += static_cast<double>(purged.keys);
            bytes += purged.bytes.value_or(0);
        }
    }
    const QString removed = bytes > 0 ? Tr::tr("%1 and about %2").arg(keysText(keys), sizeText(bytes)) : keysText(keys);
    return entries.size() == 1
               ? Tr::tr("1 purge has removed %1.").arg(removed)
               : Tr::tr("%1 purges have removed %2.").arg(countText(static_cast<double>(entries.size())), removed);
}

QString historyPath(const Target& target) {
    const auto pathOf = [](const QString& identity) {
        const QByteArray name =
            QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().left(20);
        return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tidemark/history/" + name +
               ".sqlite";
    };
    QString own = pathOf(target.identity());
    if (const QString address = pathOf(target.route()); !QFileInfo::exists(own) && QFileInfo::exists(address))
        std::ignore = withDatabase(address, [&](Database& database) { database.run("VACUUM INTO ?", {own}); });
    return own;
}

Result<PurgeLog> readPurgeLog(const QString& path) {
    PurgeLog log;
    if (!QFileInfo::exists(path))
        return log;
    return withDatabase(path,
                        [&](Database& database) {
                            QSqlQuery rows =
                                database.run("SELECT id, time, complete, seconds, used_before, used_after, "
                                             "version, keys, bytes, checked_keys, layouts, family "
                                             "FROM purge JOIN purged ON purge = id ORDER BY id DESC, purged.rowid");
                            for (QVariant id; rows.next(); id = rows.value(0)) {
                                if (rows.value(0) != id)
                                    log.entries.push_back(
                                        {.end = rows.value(2).toBool() ? Report::End::Done : Report::End::Stopped,
                                         .usedBefore = optionalOf<std::int64_t>(rows.value(4)),
                                         .usedAfter = optionalOf<std::int64_t>(rows.value(5)),
                                         .seconds = rows.value(3).toDouble(),
                                         .unixTime = rows.value(1).toDouble(),
                                         .layouts = rows.value(10).toString()});
                                const QCborValue family = QCborValue::fromCbor(rows.value(11).toByteArray());
                                log.entries.back().purged.push_back(
                                    {.id = {rows.value(6).toByteArray().toStdString(), familyIn(family, {})},
                                     .familyName = familyNameIn(family),
                                     .keys = rows.value(7).toLongLong(),
                                     .bytes = optionalOf<double>(rows.value(8)),
                                     .checkedKeys = rows.value(9).toLongLong()});
                            }
                        })
        .transform([&] { return log; });
}

Result<void> appendToPurgeLog(const QString& path, const Report& report) {
    if (report.purged.empty())
        return {};
    return withDatabase(path, [&](Database& database) {
        database.run("BEGIN IMMEDIATE");
        const QVariant id = database
                                .run("INSERT INTO purge (time, complete, seconds, used_before, used_after, layouts) "
                                     "VALUES (?, ?, ?, ?, ?, ?)",
                                     {report.unixTime, report.end == Report::End::Done, report.seconds,
                                      nullable(report.usedBefore), nullable(report.usedAfter), report.layouts})
                                .lastInsertId();
        for (const Report::Purged& purged : report.purged)
            database.run("INSERT INTO purged VALUES (?, ?, ?, ?, ?, ?)",
                         {id, QByteArray::fromStdString(purged.id.version), static_cast<qint64>(purged.keys),
                          nullable(purged.bytes), static_cast<qint64>(purged.checkedKeys),
                          cborOf(purged.id.family, purged.familyName).toCbor()});
        database.run("COMMIT");
    });
}

} // namespace tidemark
