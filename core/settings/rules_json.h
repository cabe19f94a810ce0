#pragma once

#include "core/model/rules.h"

#include <QJsonObject>

// Rules as they stand in the settings file. Bytes are percent-encoded, so that any version name comes back whole.
namespace tidemark {

QJsonObject toJson(const Rules& rules);

/// A field that the model lacks, or a value of another kind, is an error: ignoring a misspelt pin could lose keys.
Result<void> checkFields(const QJsonObject& given, const QJsonObject& model);

Result<Rules> rulesFromJson(const QJsonValue& json);

} // namespace tidemark
