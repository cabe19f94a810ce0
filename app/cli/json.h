#pragma once

#include "core/health/findings.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>

// In JSON results, what is not known is null, and counts and bytes are whole numbers.
namespace tidemark {

inline QJsonValue whole(std::optional<double> value) {
    return value ? QJsonValue(static_cast<qint64>(std::llround(*value))) : QJsonValue();
}

inline QJsonValue whole(const std::optional<Figure>& figure) {
    return figure ? whole(figure->value) : QJsonValue();
}

inline QJsonValue marginOf(const std::optional<Figure>& figure) {
    return figure && figure->margin ? whole(std::ceil(*figure->margin)) : QJsonValue();
}

inline QJsonObject idJson(const GenerationId& id, const Bytes& familyName) {
    return {{"version", printable(id.version)}, {"family", printable(familyName)}, {"database", id.family.database}};
}

inline QJsonObject findingJson(const Finding& finding) {
    return {{"id", finding.id},
            {"severity", severityId(finding.severity)},
            {"message", finding.message()},
            {"fix", finding.fix.isEmpty() ? QJsonValue() : finding.fix}};
}

template <typename List, typename Convert>
QJsonArray arrayOf(const List& list, const Convert& convert) {
    QJsonArray array;
    for (const auto& item : list)
        array.append(convert(item));
    return array;
}

} // namespace tidemark
