#pragma once

#include "core/model/rules.h"
#include "core/settings/saved_connection.h"

namespace tidemark {

/// Saved connections, and the rules for each connection, in one JSON file that both programs share. It holds no
/// passwords. Each change is made to what is on disk now. A damaged or newer file is reported, and never overwritten.
class SettingsStore {
public:
    static constexpr int format = 3;

    explicit SettingsStore(QString path = usualPath());
    static QString usualPath();

    /// The defaults if nothing is saved for this target, with the protections of every name and address that leads
    /// to the same database.
    [[nodiscard]] Result<Rules> load(const Target& target) const;
    /// A protection that the change lifts is lifted for all of those.
    [[nodiscard]] Result<void> edit(const Target& target, const RulesEdit& change) const;
    /// Of what is filed under this very name or address, so that no other's protection is lifted unseen.
    [[nodiscard]] Result<void> editOwn(const Target& target, const RulesEdit& change) const;
    /// An address is read-only if it is saved so under some name.
    [[nodiscard]] bool isReadOnly(const Target& target) const;

    /// By name.
    [[nodiscard]] Result<std::vector<SavedConnection>> connections() const;
    /// A new name takes over the rules of its address. If a name now leads elsewhere, its layout must be accepted
    /// again.
    [[nodiscard]] Result<void> save(const SavedConnection& connection) const;
    [[nodiscard]] Result<void> forget(const QString& name) const;

private:
    using Change = std::function<Result<void>(QJsonObject& rules, QJsonObject& connections)>;
    struct Entry {
        QString key;
        Rules rules;
        bool isOwn = false;
    };

    static Rules ownAmong(const std::vector<Entry>& entries);
    /// All that are filed for the target's database, its own first.
    [[nodiscard]] Result<std::vector<Entry>> entriesFor(const Target& target) const;
    [[nodiscard]] Result<void> update(const Change& change) const;

    QString m_path;
};

} // namespace tidemark
