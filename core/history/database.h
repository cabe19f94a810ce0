#pragma once

#include "core/base/result.h"
#include "core/layout/scheme.h"
#include "core/model/generation_id.h"

#include <QCborArray>
#include <QVariantList>

#include <functional>

class QSqlQuery;

namespace tidemark {

/// One open history file, brought up to the present schema. Belongs to the thread that opened it. Throws Failure.
class Database {
public:
    explicit Database(QString path);
    Q_DISABLE_COPY_MOVE(Database)
    ~Database() = default;

    QSqlQuery run(const QString& statement, const QVariantList& values = {});

private:
    /// Qt knows connections by name, and must be told when one is over.
    struct Registration {
        QString name;
        explicit Registration(QString connectionName) : name(std::move(connectionName)) {}
        ~Registration();
        Q_DISABLE_COPY_MOVE(Registration)
    };

    void migrate();
    [[noreturn]] void fail(const QString& cause) const;

    QString m_path;
    Registration m_connection;
};

template <typename T>
QVariant nullable(const std::optional<T>& value) {
    return value ? QVariant(static_cast<double>(*value)) : QVariant();
}

template <typename T>
std::optional<T> optionalOf(const QVariant& value) {
    return value.isNull() ? std::nullopt : std::optional(static_cast<T>(value.toDouble()));
}

/// A family as it is stored: a CBOR array of its database, layout, scope and name.
QCborValue cborOf(const Family& family, const Bytes& name = {});
Bytes familyNameIn(const QCborValue& stored);
/// The one that format 1's rows belong to.
Family usualFamily(const Scheme& scheme, int databaseNumber);
/// Format 1 stored no families, so where there is none it is the `usual` one.
Family familyIn(const QCborValue& stored, const Family& usual);

/// Opens the file for the length of `work`. What `work` has not committed is rolled back.
Result<void> withDatabase(const QString& path, const std::function<void(Database&)>& work);

} // namespace tidemark
