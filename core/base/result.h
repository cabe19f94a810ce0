#pragma once

#include <QString>
#include <tl/expected.hpp>

namespace tidemark {

/// A value, or one sentence for a person that gives the cause and the fix.
template <typename T>
using Result = tl::expected<T, QString>;

inline tl::unexpected<QString> error(QString sentence) {
    return tl::unexpected<QString>(std::move(sentence));
}

} // namespace tidemark
