#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace tidemark {

struct CliResult {
    int status = -1;
    QString out;
    QString err;

    [[nodiscard]] QJsonValue operator[](const QString& field) const;
    /// The entry for one version in an array of the JSON result.
    [[nodiscard]] QJsonValue entry(const QString& version, const QString& array = "generations") const;
    /// "v1=dead v2=current", by name.
    [[nodiscard]] QString states(const QString& array = "generations") const;
    [[nodiscard]] QStringList findings() const;
    /// Empty if it was not raised.
    [[nodiscard]] QJsonObject finding(const QString& id) const;
};

/// The real tidemark-cli, running with no terminal.
class Cli {
public:
    explicit Cli(const QStringList& arguments);

    [[nodiscard]] qint64 processId() const { return m_process.processId(); }
    /// What it has printed so far.
    QString output();
    /// With SIGTERM.
    CliResult stop();
    CliResult finish();

private:
    QProcess m_process;
};

CliResult cli(const QStringList& arguments);
CliResult status(const QString& address, const QStringList& options = {});
/// With --yes, --json, and the usual layout unless the options give one.
QStringList purgeArguments(const QString& address, const QStringList& options = {});
CliResult purge(const QString& address, const QStringList& options = {});

} // namespace tidemark
