#pragma once

#include "core/discovery/tokens.h"
#include "core/layout/sampled_key.h"

#include <functional>
#include <map>

namespace tidemark {

/// A sample's keys that could be in a generation, each once, in order of name.
using SortedKeys = std::vector<const SampledKey*>;

SortedKeys sortedKeysOf(KeySample sample);
std::span<const SampledKey* const> keysStartingWith(const SortedKeys& keys, BytesView start);

/// A place in keys where a version could stand, and the sampled keys that have something there.
struct Candidate {
    struct Place {
        /// All that comes before the token; or, if `floating`, only the start of that, with anything after it.
        BytesView head;
        bool floating = false;
        BytesView before; ///< the character on each side of the token; empty at an end of the key
        BytesView after;
        Token::Look look = Token::Look::Integer;
        std::size_t length = 0; ///< for the looks whose values belong together only if they are about as long

        auto operator<=>(const Place&) const = default;
    };
    struct Member {
        const SampledKey* key = nullptr;
        std::size_t start = 0;
        std::size_t end = 0;

        [[nodiscard]] BytesView head() const { return BytesView(key->name).substr(0, start); }
        [[nodiscard]] BytesView value() const { return BytesView(key->name).substr(start, end - start); }
        [[nodiscard]] BytesView tail() const { return BytesView(key->name).substr(end); }
    };

    Place place;
    std::vector<Member> members; ///< in order of name
    std::vector<BytesView> values;

    /// What one part of every member starts or ends with, as `shared` is commonStart or commonEnd.
    [[nodiscard]] BytesView common(BytesView (Member::*part)() const, BytesView (*shared)(BytesView, BytesView)) const;
};

/// The places at which enough keys have few enough values. The candidates refer to the sample.
std::vector<Candidate> candidatesIn(const SortedKeys& keys);

} // namespace tidemark
