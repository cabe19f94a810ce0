#include "core/discovery/spelling.h"

#include <algorithm>
#include <charconv>

namespace tidemark {
namespace {

/// In lower case. Words that hold a digit are ids, and count as empty.
std::vector<Bytes> wordsIn(BytesView text) {
    std::vector<Bytes> words;
    while (!text.empty()) {
        const BytesView word = text.substr(0, runOf(text, isAlphanumeric));
        text.remove_prefix(std::min(text.size(), word.size() + 1));
        if (word.empty())
            continue;
        words.emplace_back(std::ranges::any_of(word, isDigit) ? BytesView() : word);
        std::ranges::transform(words.back(), words.back().begin(), [](char c) { return static_cast<char>(c | 0x20); });
    }
    return words;
}

/// The vocabulary has a space on each side of every word.
bool isAmong(const Bytes& word, BytesView vocabulary) {
    const auto has = [&](const Bytes& wanted) { return vocabulary.contains(' ' + wanted + ' '); };
    return has(word) || (word.size() > 2 && word.ends_with('s') && has(word.substr(0, word.size() - 1)));
}

bool endsWithOneOf(const std::vector<Bytes>& words, BytesView vocabulary) {
    return !words.empty() && isAmong(words.back(), vocabulary);
}

/// The word before the token says that what follows is one of several things that exist side by side.
bool followsAnEntity(const std::vector<Bytes>& words) {
    return endsWithOneOf(
        words, " account batch bucket cart channel client company customer db device group guild host id import "
               "instance ip item job locale member merchant node order org organization organisation partition player "
               "post product project region room school shard slot store stream task team tenant thread tile token "
               "topic uid upload user worker workspace zone ");
}

bool isAboutPeriods(const std::vector<Bytes>& words) {
    return std::ranges::any_of(words, [](const Bytes& word) {
        return isAmong(word, " analytic attack count counter daily day hourly leaderboard limit limiter log "
                             "metric monthly quota rate ratelimit report stat statistic throttle usage visit "
                             "weekly window ");
    });
}

/// As in week:52, or an hour after its day.
bool countsPeriods(const Spelled& spelled, const std::vector<Bytes>& words) {
    const BytesView head = spelled.example.head();
    return endsWithOneOf(words, " day hour minute month q quarter w week wk year ") ||
           (spelled.values.front().size() <= 2 && std::ranges::any_of(tokensOf(head),
                                                                      [&](const Token& token) {
                                                                          return token.look == Token::Look::Date &&
                                                                                 token.end + 1 == head.size();
                                                                      })) ||
           std::ranges::all_of(spelled.values, [](BytesView value) {
               return value.size() == 3 && (value[0] | 0x20) == 'w' && isDigit(value[1]) && isDigit(value[2]);
           });
}

Spelling numberedSpelling(BytesView value, bool suspect) {
    // Two numbers may be a price or a coordinate, and four an address. Versions like that start low.
    const auto dots = std::ranges::count(value, '.');
    if (value.starts_with('v') || (dots != 1 && dots != 3))
        return Spelling::Version;
    if (suspect)
        return Spelling::Doubtful;
    return isDigit(value[1]) && !value.starts_with("202") ? Spelling::Neutral : Spelling::Version;
}

bool integersAreLikely(const Spelled& spelled, const std::vector<Bytes>& words) {
    constexpr std::size_t mostValues = 12;
    constexpr std::size_t longestCounter = 6;
    const BytesView head = spelled.example.head();
    const BytesView first = spelled.values.front();
    if (!spelled.isTheRule || spelled.values.size() > mostValues || endsWithOneOf(words, " blog level site wp zoom ") ||
        std::ranges::any_of(tokensOf(head), [&](const Token& token) {
            return token.look == Token::Look::Integer && (token.start == 0 || !isLetter(head[token.start - 1]));
        }))
        return false;
    if (first.size() > longestCounter) // a deploy's time
        return spelled.values.size() > 1 &&
               (first.starts_with("20") || (first.starts_with('1') && (first.size() == 10 || first.size() == 13)));
    std::vector<std::int64_t> numbers;
    for (const BytesView value : spelled.values)
        std::from_chars(value.data(), value.data() + value.size(), numbers.emplace_back());
    const auto [least, most] = std::ranges::minmax(numbers);
    // A counter of deploys comes straight after the application's name, and its live values are close together.
    // Sites and tenants are numbered from 1 too, and none of them expires.
    const bool afterOneName = words.empty() ? !head.empty()
                                            : head.find_first_of(":/") + 1 >= head.size() ||
                                                  endsWithOneOf(words, " cache dev prod production staging ");
    return afterOneName && least > (numbers.size() > 2 ? 1 : 0) &&
           most - least < std::max<std::int64_t>(4 * std::ssize(numbers), least / 8);
}

bool mostAre(std::span<const BytesView> values, bool (*test)(BytesView)) {
    return std::ranges::count_if(values, test) * 2 >= std::ssize(values);
}

bool hasADigit(BytesView value) {
    return std::ranges::any_of(value, isDigit);
}

Spelling hexSpelling(const Spelled& spelled) {
    constexpr std::size_t objectId = 24; // a database's, and never a hash
    if (!mostAre(spelled.values, hasADigit) || spelled.place.length == objectId)
        return Spelling::Neutral;
    return spelled.place.length >= 7 || (spelled.values.size() > 1 && spelled.isTheRule && !spelled.place.floating)
               ? Spelling::Likely
               : Spelling::Neutral;
}

Spelling idSpelling(const Spelled& spelled) {
    constexpr std::size_t longId = 16;
    const BytesView first = spelled.values.front();
    if (mostAre(spelled.values, looksRandom))
        return first.size() >= longId && !isUuid(first) &&
                       (spelled.values.size() > 1 || spelled.example.tail().starts_with('/'))
                   ? Spelling::Likely
                   : Spelling::Neutral;
    // Words are seldom all equally long.
    const bool tooEven = first.size() * spelled.values.size() >= 24;
    return tooEven || mostAre(spelled.values, hasADigit) ? Spelling::Neutral : Spelling::Doubtful;
}

Spelling spellingOfValues(const Spelled& spelled, const std::vector<Bytes>& words) {
    switch (spelled.place.look) {
    case Token::Look::Date:
        return Spelling::Likely;
    case Token::Look::Integer:
        return integersAreLikely(spelled, words) ? Spelling::Likely : Spelling::Neutral;
    case Token::Look::Hex:
        return hexSpelling(spelled);
    case Token::Look::Id:
    case Token::Look::RunOn:
        return idSpelling(spelled);
    case Token::Look::Label:
        return Spelling::Neutral;
    default:
        return Spelling::Doubtful;
    }
}

/// The head, and the word that every value starts with, such as "tenant" in tenant42.
Bytes textBefore(const Spelled& spelled) {
    constexpr std::size_t longest = 200;
    BytesView common = spelled.values.front();
    common = common.substr(0, spelled.values.size() > 1 ? runOf(common, isNotDigit) : 0);
    for (const BytesView value : spelled.values)
        common = commonStart(common, value);
    const BytesView head = spelled.example.head();
    return Bytes(head.substr(head.size() - std::min(head.size(), longest))).append(common.size() > 2 ? common : "");
}

} // namespace

Spelling spellingOf(const Spelled& spelled) {
    const Token::Look look = spelled.place.look;
    if (look == Token::Look::Hex && std::ranges::all_of(spelled.values, [](BytesView value) {
            return !value.starts_with('0') && std::ranges::all_of(value, isDigit);
        }))
        return Spelling::Never;
    const std::vector<Bytes> words = wordsIn(textBefore(spelled));
    if (look != Token::Look::Numbered && countsPeriods(spelled, words))
        return Spelling::Never;
    const bool suspect = followsAnEntity(words) || isAboutPeriods(words);
    if (look == Token::Look::Numbered)
        return numberedSpelling(spelled.values.front(), suspect);
    if (look == Token::Look::Integer && spelled.isTheRule &&
        endsWithOneOf(words, " build deploy gen generation release rev revision r v ver version "))
        return Spelling::Version;
    const Spelling spelling = spellingOfValues(spelled, words);
    if (!suspect)
        return spelling;
    // Things are seldom known by a digest, and a template may have any name.
    return look == Token::Look::Hex && spelling == Spelling::Likely ? Spelling::Neutral : Spelling::Doubtful;
}

} // namespace tidemark
