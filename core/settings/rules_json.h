#pragma once

#include "core/settings/rules.h"

#include <QJsonObject>

// Rules as they stand in the settings file. Bytes are percent-encoded, so that any version name comes back whole.
namespace tidemark {

QJsonObject toJson(const Rules& rules);

/// An unknown field or a value of the wrong kind is an error, because ignoring a pin or a keep rule could lose keys.
Result<Rules> rulesFromJson(const QJsonValue& json);

} // namespace tidemark
