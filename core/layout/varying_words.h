#pragma once

#include "core/base/bytes.h"

#include <map>
#include <set>
#include <vector>

namespace tidemark {

/// Learns where a keyspace's names have a word that varies as an id does, such as a user's name or a slug, so that
/// `user:alice:cart` and `user:bob:cart` have one pattern.
class VaryingWords {
public:
    struct Weighed {
        BytesView pattern;
        double keys = 0;
        double bytes = 0;
    };

    /// Finds the places that more than `tolerance` rare words follow. False if there are no new ones.
    bool learn(const std::vector<Weighed>& patterns, std::size_t tolerance);
    /// With the words in those places starred, except the few that had much of the keys or the memory.
    [[nodiscard]] Bytes starred(Bytes pattern) const;

private:
    /// By all that comes before the place, the words that stay.
    std::map<Bytes, std::set<Bytes, std::less<>>, std::less<>> m_places;
};

/// Where the word that starts at `from` ends, with the marks that follow it.
std::size_t nextWordOf(BytesView pattern, std::size_t from);

} // namespace tidemark
