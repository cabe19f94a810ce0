#include "core/settings/store.h"

#include "core/settings/rules_json.h"
#include "core/text/tr.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QSaveFile>
#include <QStandardPaths>

namespace tidemark {
namespace {

QString damaged(const QString& path, const QString& cause) {
    return Tr::tr("The settings in %1 cannot be used (%2): correct that file or move it away.").arg(path, cause);
}

Result<QJsonObject> readFile(const QString& path) {
    QFile file(path);
    if (!file.exists())
        return QJsonObject{{"format", SettingsStore::format}};
    if (!file.open(QIODevice::ReadOnly))
        return error(damaged(path, file.errorString()));
    QJsonParseError problem;
    const QByteArray text = file.readAll();
    const QJsonObject root = QJsonDocument::fromJson(text, &problem).object();
    if (problem.error != QJsonParseError::NoError)
        return error(damaged(
            path, Tr::tr("%1 on line %2").arg(problem.errorString()).arg(text.left(problem.offset).count('\n') + 1)));
    if (root["format"].toInt() > SettingsStore::format)
        return error(
            Tr::tr("The settings in %1 are from a newer Tidemark: upgrade, or move that file away.").arg(path));
    if (root["format"].toInt() < 1 || !(root["rules"].isObject() || root["rules"].isUndefined()))
        return error(damaged(path, Tr::tr("it is not a Tidemark settings file")));
    return root;
}

} // namespace

SettingsStore::SettingsStore(QString path) : m_path(std::move(path)) {}

QString SettingsStore::usualPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/tidemark/settings.json";
}

Result<Rules> SettingsStore::load(const Target& target) const {
    return readFile(m_path).and_then([&](const QJsonObject& root) {
        return rulesFromJson(root["rules"][target.identity()]).map_error([&](const QString& cause) {
            return damaged(m_path, cause);
        });
    });
}

Result<void> SettingsStore::edit(const Target& target, const std::function<void(Rules&)>& change) const {
    constexpr int lockMillis = 500;
    const auto unsaved = [&](const QString& cause) {
        return error(Tr::tr("The settings could not be saved in %1 (%2), so they last until you disconnect.")
                         .arg(m_path, cause));
    };
    QDir().mkpath(QFileInfo(m_path).path());
    QLockFile lock(m_path + ".lock");
    if (!lock.tryLock(lockMillis))
        return unsaved(lock.error() == QLockFile::LockFailedError ? Tr::tr("it is locked")
                                                                  : Tr::tr("its folder is not writable"));
    auto rules = load(target);
    auto root = readFile(m_path);
    if (!rules || !root)
        return error(rules ? root.error() : rules.error());
    change(*rules);
    QJsonObject all = root->value("rules").toObject();
    all[target.identity()] = toJson(*rules);
    root->insert("rules", all);
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(*root).toJson()) < 0 || !file.commit())
        return unsaved(file.errorString());
    return {};
}

} // namespace tidemark
