#include "core/layout/varying_words.h"

#include <algorithm>

namespace tidemark {
namespace {

bool isInWord(char c) {
    return isAlphanumeric(c) || c == '*' || static_cast<unsigned char>(c) >= 0x80;
}

BytesView wordAt(BytesView pattern, std::size_t from) {
    return pattern.substr(from,
                          std::find_if_not(pattern.begin() + from, pattern.end(), isInWord) - pattern.begin() - from);
}

/// How much of a name a mark sets apart. A slug has dashes in it, and a path has slashes.
int strengthOf(char mark) {
    if (isInWord(mark))
        return 0;
    if (BytesView("-_.+@%' ").contains(mark))
        return 1;
    return BytesView("/=?&,").contains(mark) ? 2 : 3;
}

struct Weight {
    double keys = 0;
    double bytes = 0;
};

std::set<Bytes, std::less<>> establishedAmong(const std::map<BytesView, Weight>& words) {
    constexpr double fewestKeys = 10;
    constexpr double fewestBytes = 1 << 20;
    Weight all;
    std::vector<double> counts;
    counts.reserve(words.size());
    for (const auto& [word, weight] : words) {
        all = {all.keys + weight.keys, all.bytes + weight.bytes};
        counts.push_back(weight.keys);
    }
    std::ranges::sort(counts);
    const double manyKeys = std::max(fewestKeys, std::min(all.keys / 50, counts[counts.size() / 2] * 20));
    std::set<Bytes, std::less<>> established;
    for (const auto& [word, weight] : words)
        if (word != "*" && !word.empty() &&
            (weight.keys >= manyKeys || weight.bytes >= std::max(fewestBytes, all.bytes / 10)))
            established.emplace(word);
    return established;
}

} // namespace

std::size_t nextWordOf(BytesView pattern, std::size_t from) {
    // An id may start with a dash, so weaker marks are the next word's.
    std::size_t end = from + wordAt(pattern, from).size();
    for (const int strength = end < pattern.size() ? strengthOf(pattern[end]) : 0;
         end < pattern.size() && strengthOf(pattern[end]) >= strength;)
        ++end;
    return end;
}

bool VaryingWords::learn(const std::vector<Weighed>& patterns, std::size_t tolerance) {
    // Applications' names come first, and there can be many of those.
    constexpr std::size_t atTheStart = 5;
    std::map<BytesView, std::map<BytesView, Weight>> followers;
    for (const auto& [pattern, keys, bytes] : patterns) {
        for (std::size_t at = 0; at < pattern.size(); at = nextWordOf(pattern, at)) {
            Weight& weight = followers[pattern.substr(0, at)][wordAt(pattern, at)];
            weight = {weight.keys + keys, weight.bytes + bytes};
        }
    }
    bool learnt = false;
    for (const auto& [before, words] : followers) {
        const std::size_t most = before.empty() ? tolerance * atTheStart : tolerance;
        if (words.size() <= std::max<std::size_t>(most, 1))
            continue;
        auto established = tolerance > 1 ? establishedAmong(words) : std::set<Bytes, std::less<>>();
        const auto known = m_places.find(before);
        if (words.size() - established.size() <= most ||
            (known != m_places.end() && known->second.size() <= established.size()))
            continue;
        m_places[Bytes(before)] = std::move(established);
        learnt = true;
    }
    return learnt;
}

Bytes VaryingWords::starred(Bytes pattern) const {
    for (std::size_t at = 0; !m_places.empty() && at < pattern.size(); at = nextWordOf(pattern, at)) {
        const auto place = m_places.find(BytesView(pattern).substr(0, at));
        if (place == m_places.end() || place->second.contains(wordAt(pattern, at)))
            continue;
        const int strength = at == 0 ? 2 : strengthOf(pattern[at - 1]);
        const auto end = std::find_if(pattern.begin() + static_cast<std::ptrdiff_t>(at), pattern.end(),
                                      [strength](char c) { return strengthOf(c) >= strength; });
        pattern = pattern.substr(0, at).append(1, '*').append(end, pattern.end());
    }
    // A path can be of any depth.
    for (std::size_t at = pattern.find("*/*"); at != Bytes::npos; at = pattern.find("*/*", at))
        pattern.erase(at, 2);
    return pattern;
}

} // namespace tidemark
