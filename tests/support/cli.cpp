#include "tests/support/cli.h"

#include <QJsonDocument>

namespace tidemark {

QJsonValue CliResult::operator[](const QString& field) const {
    return QJsonDocument::fromJson(out.toUtf8()).object().value(field);
}

QJsonValue CliResult::entry(const QString& version, const QString& array) const {
    for (const auto& item : (*this)[array].toArray())
        if (item.toObject()["version"] == version)
            return item;
    return QJsonValue::Undefined;
}

QString CliResult::states(const QString& array) const {
    QStringList pairs;
    for (const auto& item : (*this)[array].toArray())
        pairs << item.toObject()["version"].toString() + '=' + item.toObject()["state"].toString();
    pairs.sort();
    return pairs.empty() ? err : pairs.join(' ');
}

QStringList CliResult::findings() const {
    QStringList ids;
    for (const auto& item : (*this)["findings"].toArray())
        ids << item.toObject()["id"].toString();
    return ids;
}

QJsonObject CliResult::finding(const QString& id) const {
    for (const auto& item : (*this)["findings"].toArray())
        if (item.toObject()["id"] == id)
            return item.toObject();
    return {};
}

Cli::Cli(const QStringList& arguments) {
    m_process.setStandardInputFile(QProcess::nullDevice());
    m_process.start(TIDEMARK_BIN "/tidemark-cli", arguments);
    if (!m_process.waitForStarted())
        throw std::runtime_error("tidemark-cli did not start");
}

QString Cli::output() {
    m_process.waitForReadyRead(1);
    return m_process.peek(m_process.bytesAvailable());
}

CliResult Cli::stop() {
    m_process.terminate();
    return finish();
}

CliResult Cli::finish() {
    constexpr int patience = 120'000;
    m_process.waitForFinished(patience);
    const bool exited = m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    CliResult result{exited ? m_process.exitCode() : -1, m_process.readAllStandardOutput(),
                     m_process.readAllStandardError()};
    if (result.err.contains("Sanitizer") || result.err.contains("runtime error"))
        throw std::runtime_error(result.err.toStdString());
    return result;
}

CliResult cli(const QStringList& arguments) {
    return Cli(arguments).finish();
}

CliResult status(const QString& address, const QStringList& options) {
    return cli(QStringList{"status", address, "--json"} + options);
}

QStringList purgeArguments(const QString& address, const QStringList& options) {
    const QStringList layout =
        options.contains("--layout") ? QStringList() : QStringList{"--layout", "frag:{version}:{key}"};
    return QStringList{"purge", address, "--json", "--yes"} + layout + options;
}

CliResult purge(const QString& address, const QStringList& options) {
    return cli(purgeArguments(address, options));
}

} // namespace tidemark
