#include "core/history/database.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

#include <QDir>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QUuid>

namespace tidemark {
namespace {

/// Step N takes a file from format N to N + 1. Released steps never change.
constexpr std::array migrations{R"(
    CREATE TABLE purge (id INTEGER PRIMARY KEY, time REAL NOT NULL, complete INTEGER NOT NULL, seconds REAL NOT NULL,
                        used_before INTEGER, used_after INTEGER, layouts TEXT NOT NULL);
    CREATE TABLE purged (purge INTEGER NOT NULL REFERENCES purge, version BLOB NOT NULL, keys INTEGER NOT NULL,
                         bytes REAL, checked_keys INTEGER NOT NULL);
    CREATE TABLE sample (layouts TEXT NOT NULL, time REAL NOT NULL, after_gap INTEGER NOT NULL, used REAL NOT NULL,
                         memory_limit REAL, hits REAL, misses REAL, expired REAL, evicted REAL, refused REAL,
                         lesser REAL NOT NULL, generations BLOB NOT NULL);
    CREATE TABLE event (layouts TEXT NOT NULL, time REAL NOT NULL, kind INTEGER NOT NULL, subject BLOB);
    CREATE TABLE generation (layouts TEXT NOT NULL, version BLOB NOT NULL, time REAL NOT NULL, keys REAL NOT NULL,
                             bytes REAL NOT NULL, PRIMARY KEY (layouts, version)))",
                                R"(
    ALTER TABLE event ADD family BLOB;
    ALTER TABLE purged ADD family BLOB;
    ALTER TABLE sample ADD lesser_dead REAL NOT NULL DEFAULT 0;
    CREATE TABLE largest (layouts TEXT NOT NULL, family BLOB NOT NULL, version BLOB NOT NULL, time REAL NOT NULL,
                          keys REAL NOT NULL, bytes REAL NOT NULL, PRIMARY KEY (layouts, family, version));
    INSERT INTO largest SELECT layouts, x'', version, time, keys, bytes FROM generation;
    DROP TABLE generation)"};

} // namespace

Database::Registration::~Registration() {
    QSqlDatabase::removeDatabase(name);
}

Database::Database(QString path) : m_path(std::move(path)), m_connection(QUuid::createUuid().toString()) {
    QDir().mkpath(QFileInfo(m_path).path());
    QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", m_connection.name);
    database.setDatabaseName(m_path);
    database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=2000");
    if (!database.open())
        fail(database.lastError().text());
    migrate();
}

void Database::migrate() {
    const auto format = [this] {
        QSqlQuery query = run("PRAGMA user_version");
        return query.next() ? query.value(0).toULongLong() : 0;
    };
    if (format() > migrations.size())
        fail(Tr::tr("it is from a newer Tidemark"));
    if (format() == migrations.size())
        return;
    run("BEGIN IMMEDIATE");
    for (std::size_t step = format(); step < migrations.size(); ++step) {
        for (const QString& statement : QString(migrations.at(step)).split(';'))
            run(statement);
        run(QString("PRAGMA user_version = %1").arg(step + 1));
    }
    run("COMMIT");
}

QSqlQuery Database::run(const QString& statement, const QVariantList& values) {
    QSqlQuery query(QSqlDatabase::database(m_connection.name, false));
    query.setForwardOnly(true);
    if (!query.prepare(statement))
        fail(query.lastError().databaseText());
    for (const QVariant& value : values)
        query.addBindValue(value);
    if (!query.exec())
        fail(query.lastError().databaseText());
    return query;
}

void Database::fail(const QString& cause) const {
    throw Failure(Tr::tr("The history in %1 cannot be used (%2), and is left as it is.").arg(m_path, cause));
}

QCborValue cborOf(const Family& family, const Bytes& name) {
    return QCborArray{family.database, QByteArray::fromStdString(family.layout),
                      QByteArray::fromStdString(family.scope), QByteArray::fromStdString(name)};
}

Family usualFamily(const Scheme& scheme, int databaseNumber) {
    return {databaseNumber, scheme.layouts.front().text()};
}

Family familyIn(const QCborValue& stored, const Family& usual) {
    return stored.isArray() ? Family{static_cast<int>(stored[0].toInteger()), stored[1].toByteArray().toStdString(),
                                     stored[2].toByteArray().toStdString()}
                            : usual;
}

Bytes familyNameIn(const QCborValue& stored) {
    return stored[3].toByteArray().toStdString();
}

Result<void> withDatabase(const QString& path, const std::function<void(Database&)>& work) {
    try {
        Database database(path);
        work(database);
        return {};
    } catch (const Failure& failure) {
        return error(failure.message());
    }
}

} // namespace tidemark
