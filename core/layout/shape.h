#pragma once

#include "core/base/bytes.h"

#include <optional>

namespace tidemark {

/// The test that a piece of a key must pass to be a version: the SHAPE in {version:SHAPE}.
class Shape {
public:
    static constexpr std::size_t longestVersion = 128;

    /// The test of a plain {version}: v42, 1.4.2-rc1, 2025-06-08, or seven or more hex characters.
    Shape() = default;
    static std::optional<Shape> named(BytesView name);

    [[nodiscard]] bool accepts(BytesView version) const;

private:
    enum class Kind { Usual, Integer, Hex, Semver, Any };

    Shape(Kind kind, std::size_t length) : m_kind(kind), m_length(length) {}

    Kind m_kind = Kind::Usual;
    std::size_t m_length = 0; ///< 0 is any length
};

} // namespace tidemark
