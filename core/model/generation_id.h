#pragma once

#include "core/base/bytes.h"

#include <set>
#include <tuple>

namespace tidemark {

/// What a key's name says of its family. The names after the version can still tell several families apart.
struct Family {
    int database = 0;
    Bytes layout;
    Bytes scope;

    /// The scope, or else the layout's fixed text, as in "frag".
    [[nodiscard]] Bytes name() const;
    bool operator==(const Family&) const = default;
    /// By scope first: among thousands of families the layout is mostly the same, and long.
    auto operator<=>(const Family& other) const {
        return std::tie(database, scope, layout) <=> std::tie(other.database, other.scope, other.layout);
    }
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
