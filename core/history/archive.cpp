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
    "time, after_gap, used, memory_limit, hits, misses, expired, evicted, refused, lesser, generations, lesser_dead";

constexpr double sameSample = 0.7;
constexpr double longestLag = 60;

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
                                     .lesserGenerations = row.value(9).toDouble(),
                                     .lesserDead = row.value(11).toDouble()}};
    const QCborArray array = QCborValue::fromCbor(row.value(10).toByteArray()).toArray();
    for (qsizetype i = 0; i + 1 < array.size(); i += array[i].isArray() ? 1 : 2) {
        family = familyIn(array[i], family);
        if (!array[i].isArray())
            archived.generations.emplace_back(GenerationId{array[i].toByteArray().toStdString(), family},
                                              array[i + 1].toDouble());
    }
    return archived;
}

std::vector<Event> eventsIn(Database& database, const Scheme& scheme, const Family& usual) {
    std::vector<Event> events;
    for (QSqlQuery rows = database.run("SELECT time, kind, subject, family FROM event WHERE layouts = ? AND "
                                       "kind BETWEEN 0 AND 3 ORDER BY time",
                                       {scheme.layoutsText()});
         rows.next();) {
        const QCborValue family = QCborValue::fromCbor(rows.value(3).toByteArray());
        events.push_back({rows.value(0).toDouble(), static_cast<Event::Kind>(rows.value(1).toInt()),
                          rows.value(2).toByteArray().toStdString(), familyIn(family, usual), familyNameIn(family)});
    }
    return events;
}

Past pastIn(Database& database, const Scheme& scheme, const Family& usual, const std::vector<Event>& events) {
    Past past{.deploys = deploysAmong(events)};
    for (QSqlQuery rows =
             database.run("SELECT family, version, keys, bytes FROM largest WHERE layouts = ? AND time > ?",
                          {scheme.layoutsText(), unixNow() - Timeline::keptSeconds});
         rows.next();) {
        const QCborValue family = QCborValue::fromCbor(rows.value(0).toByteArray());
        past.note({familyIn(family, usual), family.isArray() ? familyNameIn(family) : usual.name()},
                  {rows.value(1).toByteArray().toStdString(), rows.value(2).toDouble(), rows.value(3).toDouble()});
    }
    return past;
}

} // namespace

Result<Archive> readArchive(const QString& path, const Scheme& scheme, int databaseNumber, double samplesSince) {
    const Family usual = usualFamily(scheme, databaseNumber);
    Archive archive;
    if (!QFileInfo::exists(path))
        return archive;
    return withDatabase(path,
                        [&](Database& database) {
                            const QString layouts = scheme.layoutsText();
                            for (QSqlQuery rows = database.run(
                                     QString("SELECT %1 FROM sample WHERE layouts = ? AND time >= ? ORDER BY time")
                                         .arg(sampleColumns),
                                     {layouts, samplesSince});
                                 rows.next();)
                                archive.points.push_back(pointIn(rows, usual));
                            archive.events = eventsIn(database, scheme, usual);
                            archive.past = pastIn(database, scheme, usual, archive.events);
                        })
        .transform([&] { return std::move(archive); });
}

Result<Past> readPast(const QString& path, const Scheme& scheme, int databaseNumber) {
    const Family usual = usualFamily(scheme, databaseNumber);
    Past past;
    if (!QFileInfo::exists(path))
        return past;
    return withDatabase(
               path,
               [&](Database& database) { past = pastIn(database, scheme, usual, eventsIn(database, scheme, usual)); })
        .transform([&] { return past; });
}

Result<void> appendToArchive(const QString& path, const Scheme& scheme, const Archive& more) {
    return withDatabase(path, [&](Database& database) {
        const QString layouts = scheme.layoutsText();
        database.run("BEGIN IMMEDIATE");
        // A window and a watch may record one server together. Whichever comes first stores each moment.
        QSqlQuery last =
            database.run("SELECT time FROM sample WHERE layouts = ? ORDER BY rowid DESC LIMIT 1", {layouts});
        const double storedUntil = last.next() ? last.value(0).toDouble() : never;
        last.finish();
        for (const auto& [point, generations] : more.points) {
            if (point.unixTime < storedUntil + sameSample && point.unixTime > storedUntil - longestLag)
                continue;
            const Rates& rates = point.rates;
            database.run(QString("INSERT INTO sample (layouts, %1) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                             .arg(sampleColumns),
                         {layouts, point.unixTime, point.afterGap, point.used, nullable(point.limit),
                          nullable(rates.hits), nullable(rates.misses), nullable(rates.expired),
                          nullable(rates.evicted), nullable(rates.refusedWrites), point.lesserGenerations,
                          packed(generations), point.lesserDead});
        }
        for (const Event& event : more.events)
            database.run("INSERT INTO event SELECT * FROM (SELECT ? AS l, ? AS t, ? AS k, ? AS s, ? AS f) WHERE NOT "
                         "EXISTS (SELECT 1 FROM event "
                         "WHERE layouts = l AND kind = k AND subject = s AND family = f AND abs(time - t) < ?)",
                         {layouts, event.unixTime, static_cast<int>(event.kind),
                          QByteArray::fromStdString(event.subject), cborOf(event.family, event.familyName).toCbor(),
                          longestStep});
        for (const auto& [family, largest] : more.past.largest)
            database.run(
                "INSERT INTO largest VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (layouts, family, version) DO UPDATE "
                "SET time = excluded.time, keys = CASE WHEN excluded.bytes > bytes THEN excluded.keys ELSE keys END, "
                "bytes = max(bytes, excluded.bytes)",
                {layouts, cborOf(family.first, family.second).toCbor(), QByteArray::fromStdString(largest.version),
                 unixNow(), largest.keys, largest.footprint});
        database.run("COMMIT");
    });
}

Result<void> thinArchive(const QString& path, double unixNow) {
    if (!QFileInfo::exists(path))
        return {};
    return withDatabase(path, [&](Database& database) {
        database.run("BEGIN IMMEDIATE");
        for (const char* table : {"sample", "event", "largest"})
            database.run(QString("DELETE FROM %1 WHERE time < ?").arg(table), {unixNow - Timeline::keptSeconds});
        std::map<QString, std::pair<std::vector<Timeline::Point>, std::vector<qint64>>> byLayouts;
        for (QSqlQuery rows =
                 database.run(QString("SELECT %1, layouts, rowid FROM sample ORDER BY time").arg(sampleColumns));
             rows.next();) {
            auto& [points, ids] = byLayouts[rows.value(12).toString()];
            points.push_back(pointIn(rows).point);
            ids.push_back(rows.value(13).toLongLong());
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

} // namespace tidemark
