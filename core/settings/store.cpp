#include "core/settings/store.h"

#include "core/base/tr.h"
#include "core/settings/rules_json.h"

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
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    const QJsonObject root = document.object();
    if (problem.error != QJsonParseError::NoError)
        return error(damaged(
            path, Tr::tr("%1 on line %2").arg(problem.errorString()).arg(text.left(problem.offset).count('\n') + 1)));
    if (root["format"].toInt() > SettingsStore::format)
        return error(
            Tr::tr("The settings in %1 are from a newer Tidemark: upgrade, or move that file away.").arg(path));
    if (root["format"].toInt() < 1 ||
        std::ranges::any_of(std::array{root["rules"], root["connections"]},
                            [](const QJsonValue& part) { return !part.isObject() && !part.isUndefined(); }))
        return error(damaged(path, Tr::tr("it is not a Tidemark settings file")));
    return document.object();
}

} // namespace

SettingsStore::SettingsStore(QString path) : m_path(std::move(path)) {}

QString SettingsStore::usualPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/tidemark/settings.json";
}

Result<Rules> SettingsStore::load(const Target& target) const {
    auto rules = loadOwn(target);
    if (!rules || !target.name.isEmpty())
        return rules;
    const auto saved = connections();
    if (!saved)
        return error(saved.error());
    for (const SavedConnection& connection : *saved) {
        const auto theirs = connection.target.route() == target.route() ? loadOwn(connection.target) : Rules();
        if (!theirs)
            return theirs;
        rules->addProtections(*theirs, Rules());
    }
    return rules;
}

Result<Rules> SettingsStore::loadOwn(const Target& target) const {
    return readFile(m_path).and_then([&](const QJsonObject& root) {
        return rulesFromJson(root["rules"][target.identity()]).map_error([&](const QString& cause) {
            return damaged(m_path, cause);
        });
    });
}

Result<void> SettingsStore::edit(const Target& target, const std::function<void(Rules&)>& change) const {
    return update([&](QJsonObject& all, QJsonObject&) {
        return loadOwn(target).map([&](Rules rules) {
            change(rules);
            all[target.identity()] = toJson(rules);
        });
    });
}

Result<std::vector<SavedConnection>> SettingsStore::connections() const {
    return readFile(m_path).and_then([this](const QJsonObject& root) -> Result<std::vector<SavedConnection>> {
        std::vector<SavedConnection> all;
        const QJsonObject saved = root["connections"].toObject();
        for (auto entry = saved.begin(); entry != saved.end(); ++entry) {
            const auto connection = connectionFromJson(entry.key(), entry.value().toObject());
            if (!connection)
                return error(damaged(m_path, connection.error()));
            all.push_back(*connection);
        }
        return all;
    });
}

Result<void> SettingsStore::save(const SavedConnection& connection) const {
    return update([&](QJsonObject& rules, QJsonObject& saved) -> Result<void> {
        const Target& target = connection.target;
        const auto before = connectionFromJson(target.name, saved.value(target.name).toObject());
        QJsonObject own =
            rules.value(rules.contains(target.identity()) ? target.identity() : target.route()).toObject();
        if (rules.contains(target.identity()) && (!before || before->target.route() != target.route()))
            own["accepted"] = false;
        rules[target.identity()] = own;
        saved[target.name] = toJson(connection);
        return {};
    });
}

Result<void> SettingsStore::forget(const QString& name) const {
    return update([&](QJsonObject&, QJsonObject& saved) -> Result<void> {
        saved.remove(name);
        return {};
    });
}

Result<void> SettingsStore::update(const Change& change) const {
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
    auto root = readFile(m_path);
    if (!root)
        return error(root.error());
    QJsonObject rules = root->value("rules").toObject();
    QJsonObject connections = root->value("connections").toObject();
    if (auto changed = change(rules, connections); !changed)
        return changed;
    root->insert("rules", rules);
    root->insert("connections", connections);
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(*root).toJson()) < 0 || !file.commit())
        return unsaved(file.errorString());
    return {};
}

} // namespace tidemark
