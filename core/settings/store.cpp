#include "core/settings/store.h"

#include "core/base/tr.h"
#include "core/connection/target_url.h"
#include "core/settings/rules_json.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>

#include <filesystem>

namespace tidemark {
namespace {

QString damaged(const QString& path, const QString& cause) {
    return Tr::tr("The settings in %1 cannot be used (%2): correct that file or move it away.").arg(path, cause);
}

qsizetype fieldsIn(const QByteArray& json) {
    static const QRegularExpression string(R"("(?:[^"\\]|\\.)*+")");
    return QString::fromLatin1(json).remove(string).count(':');
}

Result<QJsonObject> readFile(const QString& path) {
    QFile file(path);
    // A file in a folder that cannot be read, or behind a broken link, is not one that is missing.
    if (std::error_code cause; std::filesystem::symlink_status(file.filesystemFileName(), cause).type() ==
                               std::filesystem::file_type::not_found)
        return QJsonObject{{"format", SettingsStore::format}};
    if (!file.open(QIODevice::ReadOnly))
        return error(damaged(path, file.errorString()));
    QJsonParseError problem;
    const QByteArray text = file.readAll();
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    QJsonObject root = document.object();
    if (problem.error != QJsonParseError::NoError)
        return error(damaged(
            path, Tr::tr("%1 on line %2").arg(problem.errorString()).arg(text.left(problem.offset).count('\n') + 1)));
    if (fieldsIn(text) != fieldsIn(document.toJson())) // the parser keeps only the last, which could drop a pin
        return error(damaged(path, Tr::tr("a setting is given twice")));
    if (root.value("format").toInt() > SettingsStore::format)
        return error(
            Tr::tr("The settings in %1 are from a newer Tidemark: upgrade, or move that file away.").arg(path));
    if (root.value("format").toInt() < 1 ||
        std::ranges::any_of(std::array{root.value("rules"), root.value("connections")},
                            [](const QJsonValue& part) { return !part.isObject() && !part.isUndefined(); }))
        return error(damaged(path, Tr::tr("it is not a Tidemark settings file")));
    for (const QString& field : root.keys())
        if (!QStringList{"format", "rules", "connections"}.contains(field))
            return error(damaged(path, Tr::tr("\"%1\" is not a setting").arg(printable(field.toStdString()))));
    return root;
}

/// The same for every way of writing the address of one database.
QString placeOf(Target target) {
    target.tls.enabled = false;
    std::ranges::sort(target.sentinels, {}, &Address::text);
    return target.route();
}

/// Rules are filed under a saved name, or under an address, which a person may have written in any way.
Result<Target> targetFiledAs(const QString& key, const std::vector<SavedConnection>& saved) {
    for (const SavedConnection& connection : saved)
        if (connection.target.identity() == key || connection.target.name == key)
            return connection.target;
    if (key.startsWith("saved:")) // forgotten, so it leads nowhere
        return Target{.name = key.section(':', 1), .host = {}};
    return parseTarget(key.section(" via ", 0, 0))
        .and_then([&](const Target& target) { return withRoute(target, {.sshHost = key.section(" via ", 1)}); })
        .transform_error([](const QString&) { return Tr::tr("some rules are filed under what is not an address"); });
}

} // namespace

SettingsStore::SettingsStore(QString path) : m_path(std::move(path)) {}

QString SettingsStore::usualPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/tidemark/settings.json";
}

Result<std::vector<SettingsStore::Entry>> SettingsStore::entriesFor(const Target& target) const {
    const auto root = readFile(m_path);
    const auto saved = connections();
    if (!root || !saved)
        return error(root ? saved.error() : root.error());
    std::vector<Entry> entries;
    const QJsonObject all = root->value("rules").toObject();
    for (auto filed = all.begin(); filed != all.end(); ++filed) {
        const auto theirs = targetFiledAs(filed.key(), *saved);
        const bool isOwn =
            theirs && theirs->name == target.name && (!target.name.isEmpty() || placeOf(*theirs) == placeOf(target));
        if (theirs && !isOwn && placeOf(*theirs) != placeOf(target))
            continue;
        const auto rules = theirs.and_then([&](const Target&) { return rulesFromJson(filed.value()); });
        if (!rules)
            return error(damaged(m_path, rules.error()));
        entries.push_back({filed.key(), *rules, isOwn});
    }
    std::ranges::stable_sort(entries, std::greater(), [&](const Entry& entry) {
        return std::pair(entry.isOwn, entry.key == target.identity());
    });
    return entries;
}

Rules SettingsStore::ownAmong(const std::vector<Entry>& entries) {
    return !entries.empty() && entries.front().isOwn ? entries.front().rules : Rules();
}

Result<Rules> SettingsStore::load(const Target& target) const {
    return entriesFor(target).transform([](const std::vector<Entry>& entries) {
        Rules rules = ownAmong(entries);
        for (const Entry& entry : entries)
            rules.addProtections(entry.rules, Rules());
        return rules;
    });
}

Result<void> SettingsStore::edit(const Target& target, const RulesEdit& change) const {
    return update([&](QJsonObject& all, QJsonObject&) {
        return load(target).and_then([&](const Rules& before) {
            Rules after = before;
            change(after);
            return entriesFor(target).transform([&](std::vector<Entry> entries) {
                for (Entry& entry : entries) {
                    entry.rules.liftProtections(before, after);
                    all[entry.key] = toJson(entry.rules);
                }
                all[target.identity()] = toJson(after);
            });
        });
    });
}

Result<void> SettingsStore::editOwn(const Target& target, const RulesEdit& change) const {
    return update([&](QJsonObject& all, QJsonObject&) {
        return entriesFor(target).transform(ownAmong).transform([&](Rules rules) {
            change(rules);
            all[target.identity()] = toJson(rules);
        });
    });
}

bool SettingsStore::isReadOnly(const Target& target) const {
    return target.readOnly ||
           (target.name.isEmpty() && std::ranges::any_of(connections().value_or(std::vector<SavedConnection>()),
                                                         [&](const SavedConnection& saved) {
                                                             return saved.target.readOnly &&
                                                                    placeOf(saved.target) == placeOf(target);
                                                         }));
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
    root->insert("format", format);
    root->insert("rules", rules);
    root->insert("connections", connections);
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(*root).toJson()) < 0 || !file.commit())
        return unsaved(file.errorString());
    return {};
}

} // namespace tidemark
