#pragma once

#include "core/connection/target.h"
#include "core/settings/rules.h"

namespace tidemark {

/// The rules that a person has saved for each connection, in one JSON file that both programs share. It holds no
/// passwords. A damaged or newer file is reported, and never overwritten.
class SettingsStore {
public:
    static constexpr int format = 1;

    explicit SettingsStore(QString path = usualPath());
    static QString usualPath();

    /// The defaults if nothing is saved for this target.
    [[nodiscard]] Result<Rules> load(const Target& target) const;
    /// Changes what is on disk now, so that two programs do not undo each other's changes.
    [[nodiscard]] Result<void> edit(const Target& target, const std::function<void(Rules&)>& change) const;

private:
    QString m_path;
};

} // namespace tidemark
