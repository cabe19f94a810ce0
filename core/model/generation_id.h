#pragma once

#include "core/base/bytes.h"

#include <set>

namespace tidemark {

/// What a key's name says of its family. The names after the version can still tell several families apart.
struct Family {
    int database = 0;
    Bytes layout;
    Bytes scope;

    /// The scope, or else the layout's fixed text, as in "frag".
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
