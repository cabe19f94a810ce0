#include "core/history/archive.h"

#include "core/base/wait.h"
#include "core/history/database.h"
#include "core/history/thinning.h"

#include <QCborArray>
#include <QFileInfo>
#include <QSqlQuery>

namespace tidemark {
namespace {

constexpr auto sampleColumns =
    "time, after_gap, used, memory_limit, hits, misses, expired, evicted, refused, lesser, generations";

/// A CBOR array of each version and its bytes in turn, with a family before each run of its versions.
QByteArray packed(const std::vector<std::pair<GenerationId, double>>& generations) {
    QCborArray array;
    for (const Family* last = nullptr; const auto& [id, bytes] : generations) {
        if (last == nullptr || *last != id.family)
            array << cborOf(id.family);
        last = &id.family;
        array << QCborValue(QByteArray::fromStdString(id.version)) << QCborValue(static_cast<qint64>(bytes));
    }
    return array.toCborValue().toCbor();
}

ArchivedPoint pointIn(const QSqlQuery& row, Family family = {}) {
    const auto number = [&](int column) { return optionalOf<double>(row.value(column)); };
    ArchivedPoint archived{.point = {.unixTime = row.value(0).toDouble(),
                                     .afterGap = row.value(1).toBool(),
                                     .used = row.value(2).toDouble(),
                                     .limit = number(3),
                                     .rates = {number(4), number(5), number(6), number(7), number(8)},
                                     .lesserGenerations = row.value(9).toDouble()}};
    const QCborArray array = QCborValue::fromCbor(row.value(10).toByteArray()).toArray();
    for (qsizetype i = 0; i + 1 < array.size(); i += array[i].isArray() ? 1 : 2) {
        family = familyIn(array[i], family);
        if (!array[i].isArray())
            archived.generations.emplace_back(GenerationId{array[i].toByteArray().toStdString(), family},
                                              array[i + 1].toDouble());
    }
    return archived;
}

std::optional<KnownGeneration> largestIn(Database& database, const Scheme& scheme) {
    QSqlQuery row = database.run(
        "SELECT version, keys, bytes FROM generation WHERE layouts = ? AND time > ? ORDER BY bytes DESC LIMIT 1",
        {scheme.layoutsText(), unixNow() - Timeline::keptSeconds});
    if (!row.next())
        return std::nullopt;
    return KnownGeneration{row.value(0).toByteArray().toStdString(), row.value(1).toDouble(), row.value(2).toDouble()};
}

} // namespace

Result<Archive> readArchive(const QString& path, const Scheme& scheme, int databaseNumber) {
    const Family usual{databaseNumber, scheme.layouts.front().text()};
    Archive archive;
    if (!QFileInfo::exists(path))
        return archive;
    return withDatabase(
               path,
               [&](Database& database) {
                   const QString layouts = scheme.layoutsText();
                   for (QSqlQuery rows = database.run(
                            QString("SELECT %1 FROM sample WHERE layouts = ? ORDER BY time").arg(sampleColumns),
                            {layouts});
                        rows.next();)
                       archive.points.push_back(pointIn(rows, usual));
                   for (QSqlQuery rows =
                            database.run("SELECT time, kind, subject, family FROM event WHERE layouts = ? AND "
                                         "kind BETWEEN 0 AND 3 ORDER BY time",
                                         {layouts});
                        rows.next();)
                       archive.events.push_back({rows.value(0).toDouble(),
                                                 static_cast<Event::Kind>(rows.value(1).toInt()),
                                                 rows.value(2).toByteArray().toStdString(),
                                                 familyIn(QCborValue::fromCbor(rows.value(3).toByteArray()), usual)});
                   archive.largest = largestIn(database, scheme);
               })
        .map([&] { return std::move(archive); });
}

Result<std::optional<KnownGeneration>> readLargestSampled(const QString& path, const Scheme& scheme) {
    std::optional<KnownGeneration> largest;
    if (!QFileInfo::exists(path))
        return largest;
    return withDatabase(path, [&](Database& database) { largest = largestIn(database, scheme); }).map([&] {
        return largest;
    });
}

Result<void> appendToArchive(const QString& path, const Scheme& scheme, const Archive& more) {
    return withDatabase(path, [&](Database& database) {
        const QString layouts = scheme.layoutsText();
        database.run("BEGIN IMMEDIATE");
        for (const auto& [point, generations] : more.points) {
            const Rates& rates = point.rates;
            database.run(QString("INSERT INTO sample (layouts, %1) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                             .arg(sampleColumns),
                         {layouts, point.unixTime, point.afterGap, point.used, nullable(point.limit),
                          nullable(rates.hits), nullable(rates.misses), nullable(rates.expired),
                          nullable(rates.evicted), nullable(rates.refusedWrites), point.lesserGenerations,
                          packed(generations)});
        }
        for (const Event& event : more.events)
            database.run("INSERT INTO event VALUES (?, ?, ?, ?, ?)",
                         {layouts, event.unixTime, static_cast<int>(event.kind),
                          QByteArray::fromStdString(event.subject), cborOf(event.family).toCbor()});
        if (more.largest)
            database.run("INSERT INTO generation VALUES (?, ?, ?, ?, ?) ON CONFLICT (layouts, version) DO UPDATE SET "
                         "time = excluded.time, "
                         "keys = CASE WHEN excluded.bytes > bytes THEN excluded.keys ELSE keys END, bytes = max(bytes, "
                         "excluded.bytes)",
                         {layouts, QByteArray::fromStdString(more.largest->version), unixNow(), more.largest->keys,
                          more.largest->footprint});
        database.run("COMMIT");
    });
}

Result<void> thinArchive(const QString& path, double unixNow) {
    if (!QFileInfo::exists(path))
        return {};
    return withDatabase(path, [&](Database& database) {
        database.run("BEGIN IMMEDIATE");
        for (const char* table : {"sample", "event", "generation"})
            database.run(QString("DELETE FROM %1 WHERE time < ?").arg(table), {unixNow - Timeline::keptSeconds});
        std::map<QString, std::pair<std::vector<Timeline::Point>, std::vector<qint64>>> byLayouts;
        for (QSqlQuery rows =
                 database.run(QString("SELECT %1, layouts, rowid FROM sample ORDER BY time").arg(sampleColumns));
             rows.next();) {
            auto& [points, ids] = byLayouts[rows.value(11).toString()];
            points.push_back(pointIn(rows).point);
            ids.push_back(rows.value(12).toLongLong());
        }
        for (auto& [layouts, samples] : byLayouts) {
            auto& [points, ids] = samples;
            const std::vector<bool> worthKeeping = survivorsByAge(points, unixNow);
            for (std::size_t i = 0; i < points.size(); ++i) {
                if (!worthKeeping[i])
                    database.run("DELETE FROM sample WHERE rowid = ?", {ids[i]});
                else if (points[i].afterGap && i > 0 && !worthKeeping[i - 1])
                    database.run("UPDATE sample SET after_gap = 0 WHERE rowid = ?", {ids[i]});
            }
        }
        database.run("COMMIT");
    });
}

std::optional<KnownGeneration> largestKnown(const std::optional<KnownGeneration>& sampled, const PurgeLog& log,
                                            const Scheme& scheme) {
    const auto purged = log.largestGeneration(scheme, unixNow() - Timeline::keptSeconds);
    return !purged || (sampled && sampled->footprint > purged->footprint) ? sampled : purged;
}

} // namespace tidemark
