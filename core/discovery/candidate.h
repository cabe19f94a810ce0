#pragma once

#include "core/discovery/tokens.h"
#include "core/layout/layout.h"
#include "core/layout/sampled_key.h"

#include <map>

namespace tidemark {

/// A place in keys where something version-like stands, and the sampled keys that have it there.
struct Candidate {
    struct Place {
        /// All that comes before the token; or, if `floating`, only the key's first word, with anything after it.
        BytesView head;
        bool floating = false;
        BytesView before; ///< the separator on each side of the token; empty at an end of the key
        BytesView after;
        Token::Look look = Token::Look::Integer;
        std::size_t hexLength = 0;

        auto operator<=>(const Place&) const = default;
    };
    struct Member {
        const SampledKey* key = nullptr;
        Token token;

        [[nodiscard]] BytesView head() const { return BytesView(key->name).substr(0, token.start); }
        [[nodiscard]] BytesView value() const {
            return BytesView(key->name).substr(token.start, token.end - token.start);
        }
        [[nodiscard]] BytesView tail() const { return BytesView(key->name).substr(token.end); }
    };

    Place place;
    std::vector<Member> members;
    std::map<BytesView, std::size_t> values; ///< with how many members have each

    /// A layout that catches the members. `strictly` makes the v of v12 literal, so that a bare 12 is not caught.
    [[nodiscard]] Result<Layout> layout(bool strictly) const;
};

/// The places at which enough keys have few enough values. The candidates refer to the sample.
std::vector<Candidate> candidatesIn(KeySample sample);

} // namespace tidemark
