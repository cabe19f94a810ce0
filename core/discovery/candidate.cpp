#include "core/discovery/candidate.h"

#include "core/layout/keep.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace tidemark {
namespace {

constexpr std::size_t fewestKeys = 8;
constexpr std::size_t longestHead = 200;
/// Bounds the time and memory that names of very many words can take.
constexpr std::size_t mostPlacesPerKey = 40;

struct PlaceHash {
    std::size_t operator()(const Candidate::Place& place) const {
        const std::size_t after = place.after.empty() ? 0 : static_cast<unsigned char>(place.after.front());
        return std::hash<BytesView>()(place.head) + ((place.length * 256 + after) * 8) +
               static_cast<std::size_t>(place.look);
    }
};
using Places = std::unordered_map<Candidate::Place, std::vector<Candidate::Member>, PlaceHash>;

std::size_t lengthClassOf(const Token& token) {
    const std::size_t length = token.end - token.start;
    switch (token.look) {
    case Token::Look::Hex:
        return length >= 7 && length <= 12 ? 7 : length; // abbreviated hashes vary in length
    case Token::Look::Integer:
        return length >= 8 ? length : 0; // a time, and not a counter
    case Token::Look::Id:
        return length;
    default:
        return 0;
    }
}

/// For each key, the length of the longest start that it shares with enough others to make a candidate.
std::vector<std::size_t> sharedLengths(const SortedKeys& keys) {
    std::vector<std::size_t> lengths(keys.size());
    for (std::size_t first = 0; first + fewestKeys <= keys.size(); ++first) {
        const std::size_t length =
            commonStart(BytesView(keys[first]->name).substr(0, longestHead), keys[first + fewestKeys - 1]->name).size();
        for (std::size_t i = first; i < first + fewestKeys; ++i)
            lengths[i] = std::max(lengths[i], length);
    }
    return lengths;
}

/// Where a varying part of the head may begin: after the first word, at the first id, or in the last field.
std::vector<std::size_t> anchorsIn(BytesView head) {
    const BytesView words = wholeWords(head);
    if (words.size() < 2)
        return {};
    const std::size_t firstId = runOf(words, isNotDigit);
    std::vector<std::size_t> anchors{runOf(words, isAlphanumeric) + 1, wholeWords(words.substr(0, firstId)).size(),
                                     words.rfind(':', words.size() - 2) + 1};
    std::erase_if(anchors, [&](std::size_t anchor) { return anchor >= words.size(); });
    return anchors;
}

void addPlaces(const SampledKey& key, std::size_t sharedLength, Places& places) {
    const BytesView name = key.name;
    std::size_t added = 0;
    for (const Token& token : tokensOf(name)) {
        Candidate::Place place{.before = token.start == 0 ? BytesView() : name.substr(token.start - 1, 1),
                               .after = token.look == Token::Look::RunOn ? BytesView() : name.substr(token.end, 1),
                               .look = token.look,
                               .length = lengthClassOf(token)};
        const auto addAt = [&](std::size_t headLength) {
            if (headLength > sharedLength || ++added > mostPlacesPerKey)
                return;
            place.head = name.substr(0, headLength);
            place.floating = headLength < token.start;
            std::vector<Candidate::Member>& members = places[place];
            if (members.empty() || members.back().key != &key) // a layout too takes the first that fits
                members.push_back({&key, token.start, token.end});
        };
        addAt(token.start);
        const BytesView value = name.substr(token.start, token.end - token.start);
        if (token.look != Token::Look::RunOn && !std::ranges::all_of(value, isLower))
            std::ranges::for_each(anchorsIn(name.substr(0, token.start)), addAt);
    }
}

/// A build id may have no separator after it. It ends where keys that start alike begin to differ.
void trimRunOn(std::vector<Candidate::Member>& members) {
    constexpr std::size_t telling = 12;
    std::map<BytesView, BytesView> common;
    for (const Candidate::Member& member : members) {
        BytesView& shared = common.try_emplace(member.value().substr(0, telling), member.value()).first->second;
        shared = commonStart(shared, member.value());
    }
    const std::size_t length =
        std::ranges::min_element(common, {}, [](const auto& entry) { return entry.second.size(); })->second.size();
    for (Candidate::Member& member : members)
        member.end = member.start + length;
}

/// A word can be as long as the ids beside it by chance, and then says nothing about them.
void dropWordsAmongIds(std::vector<Candidate::Member>& members) {
    const auto isWord = [](const Candidate::Member& member) {
        return std::ranges::none_of(member.value(), [](char c) { return isUpper(c) || isDigit(c); });
    };
    const auto isMixedCaseId = [](const Candidate::Member& member) {
        return looksRandom(member.value()) && std::ranges::any_of(member.value(), isUpper);
    };
    if (std::cmp_greater_equal(std::ranges::count_if(members, isMixedCaseId), fewestKeys))
        std::erase_if(members, isWord);
}

/// Nothing, unless there are few values with many keys each. Ids have many, and a sample keeps meeting new ones.
std::vector<BytesView> fewValuesOf(const std::vector<Candidate::Member>& members) {
    constexpr std::size_t fewestKeysPerValue = 4;
    std::unordered_map<BytesView, std::size_t> counts;
    for (const Candidate::Member& member : members)
        if (++counts[member.value()]; counts.size() * fewestKeysPerValue > members.size())
            return {};
    if (std::ranges::count(counts, 1, [](const auto& entry) { return entry.second; }) * 10 > std::ssize(members))
        return {};
    auto values = counts | std::views::keys | std::ranges::to<std::vector<BytesView>>();
    std::ranges::sort(values);
    return values;
}

} // namespace

SortedKeys sortedKeysOf(KeySample sample) {
    SortedKeys keys;
    for (const SampledKey& key : sample)
        if (!hasKeepWord(key.name))
            keys.push_back(&key);
    std::ranges::stable_sort(keys, {}, &SampledKey::name);
    keys.erase(std::ranges::unique(keys, {}, &SampledKey::name).begin(), keys.end());
    return keys;
}

std::span<const SampledKey* const> keysStartingWith(const SortedKeys& keys, BytesView start) {
    return std::ranges::equal_range(
        keys, start, {}, [&](const SampledKey* key) { return BytesView(key->name).substr(0, start.size()); });
}

BytesView Candidate::common(BytesView (Member::*part)() const, BytesView (*shared)(BytesView, BytesView)) const {
    BytesView text = (members.front().*part)();
    for (const Member& member : members)
        text = shared(text, (member.*part)());
    return text;
}

std::vector<Candidate> candidatesIn(const SortedKeys& keys) {
    Places places;
    const std::vector<std::size_t> shared = sharedLengths(keys);
    for (std::size_t i = 0; i < keys.size(); ++i)
        addPlaces(*keys[i], shared[i], places);
    std::vector<Candidate> candidates;
    for (auto& [place, members] : places) {
        if (place.look == Token::Look::Id)
            dropWordsAmongIds(members);
        if (members.size() < fewestKeys || (place.floating && members.front().head() == members.back().head()))
            continue;
        if (place.look == Token::Look::RunOn)
            trimRunOn(members);
        if (std::vector<BytesView> values = fewValuesOf(members); !values.empty())
            candidates.push_back({.place = place, .members = std::move(members), .values = std::move(values)});
    }
    std::ranges::sort(candidates, {}, &Candidate::place);
    return candidates;
}

} // namespace tidemark
