#pragma once

#include "core/base/bytes.h"

#include <set>

namespace tidemark {

/// Generations that can replace one another.
struct Family {
    int database = 0;
    Bytes layout;

    /// The layout's fixed text, as in "frag".
    [[nodiscard]] Bytes name() const;
    auto operator<=>(const Family&) const = default;
};

struct GenerationId {
    Bytes version;
    Family family;

    /// "FAMILY=VERSION"
    [[nodiscard]] Bytes fullName() const { return family.name() + '=' + version; }
    /// By its version alone, or by its full name.
    [[nodiscard]] bool isAmong(const std::set<Bytes>& names) const;
    auto operator<=>(const GenerationId&) const = default;
};

} // namespace tidemark
