#pragma once

#include "core/layout/layout.h"

#include <set>

namespace tidemark {

enum class KeyKind { Generation, Kept, Other };

/// A connection's layouts and keep rules, which together say what each key is.
struct Scheme {
    /// More versions than this in one family, or more generations in one database, means that a layout catches ids.
    static constexpr std::size_t mostVersions = 1000;
    static constexpr std::size_t mostGenerations = 60'000;

    struct Place {
        KeyKind kind = KeyKind::Other;
        BytesView name; ///< the version, or an other key's leading prefix; a view into the key
        std::size_t layout = 0;
        BytesView scope;
    };

    std::vector<Layout> layouts{Layout::usual()};
    std::vector<Bytes> keepGlobs;
    bool keepWords = true;
    std::set<Bytes> pointerKeys; ///< keys whose values name the current version; kept, wherever they are

    /// The first layout that matches decides.
    [[nodiscard]] Place place(BytesView key) const;
    /// Whether a keep rule, a keep word or being a pointer key protects it, under a layout or not.
    [[nodiscard]] bool keeps(BytesView key) const;
    [[nodiscard]] QString layoutsText() const;
    [[nodiscard]] Bytes pointerKey() const { return pointerKeys.empty() ? Bytes() : *pointerKeys.begin(); }
    void setPointerKey(const Bytes& key) { pointerKeys = key.empty() ? std::set<Bytes>() : std::set{key}; }
    bool operator==(const Scheme&) const = default;
};

/// Up to and including the first separator. Empty where that would be an id or the whole key.
BytesView leadingPrefix(BytesView key);

} // namespace tidemark
