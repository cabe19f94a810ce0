#pragma once

#include "core/connection/target.h"

#include <QJsonObject>

namespace tidemark {

/// A connection under a name, which is the target's. Its passwords are never part of it.
struct SavedConnection {
    Target target;
    QString colour;           ///< such as "red", or empty
    bool inKeychain = false;  ///< its passwords are in the system's keychain
    bool inBackground = true; ///< the window keeps an eye on it while another is on screen

    bool operator==(const SavedConnection&) const = default;
};

QJsonObject toJson(const SavedConnection& connection);
Result<SavedConnection> connectionFromJson(const QString& name, const QJsonObject& json);

} // namespace tidemark
