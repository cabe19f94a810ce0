#include "core/layout/pattern.h"

#include "core/layout/keep.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace tidemark {
namespace {

/// Random letters change case far more often than words do.
bool changesCaseAtRandom(BytesView word) {
    constexpr std::size_t shortest = 12;
    std::size_t changes = 0;
    for (std::size_t i = 1; word.size() >= shortest && i < word.size(); ++i)
        changes += isUpper(word[i]) != isUpper(word[i - 1]) ? 1 : 0;
    return changes * 5 > word.size() * 2;
}

/// The part of a word that is not an id: "item" of "item42", and nothing of "9f8e7d6".
BytesView stemOf(BytesView word) {
    constexpr std::size_t shortestLetterHash = 8;
    const BytesView letters = word.substr(0, std::ranges::find_if(word, isDigit) - word.begin());
    const bool hex = std::ranges::all_of(word, isHex);
    if (letters.size() < word.size())
        return !hex && std::ranges::all_of(word.substr(letters.size()), isDigit) &&
                       std::ranges::count_if(letters, isUpper) * 3 <= std::ssize(letters) + 2
                   ? letters
                   : BytesView();
    return (hex && word.size() >= shortestLetterHash) || changesCaseAtRandom(word) ? BytesView() : word;
}

/// As base64 does, whatever marks it has in it.
bool isRandomField(BytesView field) {
    constexpr std::size_t shortest = 20;
    const auto kindOf = [](char c) { return (isDigit(c) ? 1 : 0) + (isUpper(c) ? 2 : 0); };
    std::size_t changes = 0;
    for (std::size_t i = 1; i < field.size(); ++i)
        changes += kindOf(field[i]) != kindOf(field[i - 1]) ? 1 : 0;
    return field.size() >= shortest && changes * 3 > field.size() && std::ranges::any_of(field, isUpper) &&
           std::ranges::any_of(field, isLower);
}

/// Without its last word.
Bytes shortened(Bytes pattern, std::size_t least) {
    while (pattern.size() > least && !isAlphanumeric(pattern.back()))
        pattern.pop_back();
    while (pattern.size() > least && isAlphanumeric(pattern.back()))
        pattern.pop_back();
    return pattern + '*';
}

} // namespace

Bytes patternOf(BytesView name) {
    constexpr std::size_t longest = 120;
    Bytes pattern;
    while (!name.empty() && pattern.size() < longest) {
        const BytesView word =
            name.substr(0, std::max<std::size_t>(1, std::ranges::find_if_not(name, isAlphanumeric) - name.begin()));
        name.remove_prefix(word.size());
        const bool inUuid =
            word.size() == 4 && name.starts_with('-') && pattern.ends_with("*-") && std::ranges::all_of(word, isHex);
        const BytesView stem = inUuid ? BytesView() : stemOf(word);
        pattern += stem.substr(0, longest);
        // The groups of a UUID, a date or a decimal are one id.
        if (stem.empty() && (pattern.ends_with("*-") || pattern.ends_with("*.")))
            pattern.pop_back();
        else if (stem.size() < word.size())
            pattern += '*';
    }
    return name.empty() ? pattern : pattern + '*';
}

Bytes discreetPatternOf(BytesView name) {
    // A field of raw bytes is an id too.
    if (const std::size_t field = name.rfind(':') + 1;
        !QByteArrayView(name.substr(field)).isValidUtf8() && !endOfSessionWord(name))
        return patternOf(name.substr(0, field)) + '*';
    const auto end = endOfSessionWord(name);
    if (!end || *end == name.size())
        return patternOf(name);
    const std::size_t secret = std::find_if(name.begin() + *end, name.end(), isAlphanumeric) - name.begin();
    return patternOf(name.substr(0, std::min(secret, *end + 2))) + '*';
}

Bytes discreetName(BytesView name) {
    constexpr std::size_t longest = 200;
    constexpr std::size_t shortestToken = 24;
    constexpr std::size_t shown = 6;
    if (endOfSessionWord(name))
        return discreetPatternOf(name);
    // Laravel and others give a session no word, only a long random id.
    Bytes text;
    while (!name.empty() && text.size() < longest) {
        const BytesView field = name.substr(0, name.find_first_of(":|"));
        const bool isRandom = isRandomField(field);
        const BytesView word =
            isRandom ? field
                     : name.substr(
                           0, std::max<std::size_t>(1, std::ranges::find_if_not(name, isAlphanumeric) - name.begin()));
        name.remove_prefix(word.size());
        const bool isToken = isRandom || (word.size() >= shortestToken && stemOf(word).empty());
        text.append(word.substr(0, isToken ? shown : longest)).append(isToken ? "…" : "");
    }
    return name.empty() ? text : text + "…";
}

std::vector<Bytes> commonestPatterns(const std::vector<Bytes>& names, BytesView fixed) {
    constexpr std::size_t most = 3;
    std::map<Bytes, std::size_t> counts;
    for (const BytesView name : names) {
        const std::size_t at = std::min(name.find(fixed), name.size());
        ++counts[patternOf(name.substr(0, at)).append(name.substr(at, fixed.size())) +
                 patternOf(name.substr(std::min(name.size(), at + fixed.size())))];
    }
    const auto isRare = [&](const auto& entry) { return entry.second == 1 && names.size() > most; };
    while (counts.size() > most || (counts.size() > 1 && std::ranges::any_of(counts, isRare))) {
        // The rarest gives up its last word, until it falls in with others.
        const auto rarest = std::ranges::min_element(
            counts, {}, [](const auto& entry) { return std::pair(entry.second, -std::ssize(entry.first)); });
        const auto [pattern, count] = *rarest;
        counts.erase(rarest);
        const std::size_t at = pattern.find(fixed);
        const Bytes shorter = shortened(pattern, at == Bytes::npos ? 0 : at + fixed.size());
        if (shorter.size() < pattern.size() || (shorter != pattern && !pattern.ends_with('*')))
            counts[shorter] += count;
    }
    auto patterns = counts | std::views::keys | std::ranges::to<std::vector<Bytes>>();
    std::ranges::stable_sort(patterns, std::greater(), [&](const Bytes& pattern) { return counts[pattern]; });
    return patterns;
}

} // namespace tidemark
