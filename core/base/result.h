#pragma once

#include <QString>

#include <expected>

namespace tidemark {

/// A value, or one sentence for a person that gives the cause and the fix.
template <typename T>
using Result = std::expected<T, QString>;

inline std::unexpected<QString> error(QString sentence) {
    return std::unexpected<QString>(std::move(sentence));
}

} // namespace tidemark
