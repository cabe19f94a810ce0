#include "core/discovery/version_tests.h"

#include "core/layout/keep.h"

#include <QDate>

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

using Look = Token::Look;

QStringList wordsIn(BytesView text) {
    QStringList words{QString()};
    for (const char c : text) {
        if (isLetter(c))
            words.back() += QChar(c).toLower();
        else if (!words.back().isEmpty())
            words.emplace_back();
    }
    words.removeAll(QString());
    return words;
}

bool isAmong(const QString& word, const QString& vocabulary) {
    const QStringList known = vocabulary.split(' ');
    return known.contains(word) || (word.endsWith('s') && known.contains(word.chopped(1)));
}

/// The word before the token says that what follows is one of several things that exist side by side.
bool followsAnEntity(const QStringList& words) {
    static const QString entities =
        "account bucket cart channel client company customer db device group guild host id instance ip item job "
        "locale member merchant node order org organization organisation partition player post product project queue "
        "region room session sess shard school slot store tile stream task team tenant thread token topic uid user "
        "worker workspace "
        "zone";
    return !words.empty() && isAmong(words.back(), entities);
}

bool isAboutPeriods(const QStringList& words) {
    static const QString periods =
        "analytic attack count counter daily day hourly leaderboard limit limiter log metric "
        "quota rate ratelimit report stat statistic throttle usage visit window";
    return std::ranges::any_of(words, [](const QString& word) { return isAmong(word, periods); });
}

bool announcesAVersion(const QStringList& words) {
    return !words.empty() && isAmong(words.back(), "build deploy gen generation release rev revision r v ver version");
}

/// With numbers and hashes taken out, so that keys of one kind look alike.
Bytes outlineOf(BytesView text) {
    Bytes outline;
    for (std::size_t start = 0; start < text.size();) {
        const BytesView rest = text.substr(start);
        const BytesView word =
            rest.substr(0, std::max<std::size_t>(1, std::ranges::find_if_not(rest, isAlphanumeric) - rest.begin()));
        outline += std::ranges::any_of(word, isDigit) ? BytesView("#") : word;
        start += word.size();
    }
    return outline;
}

/// How many members have a part in common with a member that has another value.
template <typename Part>
double sharedAcrossValues(const Candidate& candidate, const Part& partOf) {
    std::map<Bytes, std::pair<std::set<BytesView>, double>> parts;
    for (const Candidate::Member& member : candidate.members) {
        const Bytes part = partOf(member);
        auto& [values, count] = parts[part];
        values.insert(member.value());
        ++count;
    }
    double shared = 0;
    for (const auto& [part, seen] : parts)
        shared += seen.first.size() > 1 ? seen.second : 0;
    return shared;
}

bool sameKindsUnderEachValue(const Candidate& candidate) {
    const auto kind = [](const Candidate::Member& member) {
        const Bytes outline = outlineOf(member.tail());
        return outline.substr(0, outline.find_first_of(":/", 1));
    };
    return candidate.values.size() == 1 ||
           sharedAcrossValues(candidate, kind) * 3 >= static_cast<double>(candidate.members.size());
}

/// A deploy writes the same keys again. With a revision number per record, each key has only one value.
bool sameKeysUnderEachValue(const Candidate& candidate) {
    double expected = 0;
    const auto commonest =
        std::ranges::max_element(candidate.values, {}, [](const auto& entry) { return entry.second; });
    for (const Candidate::Member& member : candidate.members)
        expected += member.value() == commonest->first ? 0 : 1 / member.key->weight;
    const auto rest = [](const Candidate::Member& member) { return Bytes(member.head()).append(member.tail()); };
    return candidate.values.size() == 1 || sharedAcrossValues(candidate, rest) >= std::max(1.0, expected / 10);
}

/// Most keys that start this way have the token, so it is not a chance subset of some ids or words.
bool isTheRule(const Candidate& candidate, KeySample sample) {
    const auto alike = std::ranges::count_if(
        sample, [&](const SampledKey& key) { return key.name.starts_with(candidate.place.head); });
    return !candidate.place.head.empty() && std::ssize(candidate.members) * 2 > alike;
}

std::vector<qint64> sortedNumbers(const Candidate& candidate) {
    std::vector<qint64> numbers;
    for (const auto& [value, count] : candidate.values) {
        const QString text = QString::fromLatin1(QByteArrayView(value));
        const QDate date = QDate::fromString(text, text.contains('-') ? "yyyy-MM-dd" : "yyyyMMdd");
        numbers.push_back(date.isValid() && text.startsWith("20") ? date.toJulianDay() : text.toLongLong());
    }
    std::ranges::sort(numbers);
    return numbers;
}

/// Days and limiter windows follow each other at a steady step. Deploys do not.
bool isSteady(const std::vector<qint64>& numbers) {
    std::map<qint64, std::size_t> steps;
    for (std::size_t i = 1; i < numbers.size(); ++i)
        ++steps[numbers[i] - numbers[i - 1]];
    return numbers.size() >= 3 &&
           std::ranges::any_of(steps, [&](const auto& step) { return step.second * 4 >= (numbers.size() - 1) * 3; });
}

bool integersAreVersions(const Candidate& candidate, const QStringList& words) {
    constexpr std::size_t mostValues = 12;
    constexpr std::size_t longestCounter = 6;
    const BytesView head = candidate.place.head;
    const std::vector<qint64> numbers = sortedNumbers(candidate);
    if (announcesAVersion(words))
        return true;
    const bool underAnId =
        std::ranges::any_of(tokensOf(head), [](const Token& token) { return token.look == Look::Integer; });
    if (numbers.size() > mostValues || underAnId ||
        (!words.empty() && isAmong(words.back(), "blog level site wp year zoom")) ||
        !sameKindsUnderEachValue(candidate))
        return false;
    const BytesView first = candidate.values.begin()->first;
    if (first.size() > longestCounter) { // a deploy's time
        const bool timeLike =
            first.starts_with("20") || (first.starts_with('1') && (first.size() == 10 || first.size() == 13));
        const bool round = first.size() == 10 && std::ranges::all_of(numbers, [](qint64 n) { return n % 60 == 0; });
        return timeLike && !round && numbers.size() >= 2 && !isSteady(numbers);
    }
    // A counter of deploys comes straight after the application's name, and its live values are close together.
    const bool afterOneName = words.empty() || head.find_first_of(":/") + 1 >= head.size() ||
                              isAmong(words.back(), "cache dev prod production staging");
    return afterOneName && numbers.front() > 0 &&
           numbers.back() - numbers.front() < std::max<qint64>(4 * std::ssize(numbers), numbers.front() / 8);
}

bool hexesAreVersions(const Candidate& candidate) {
    const auto count = [&](const auto& test) {
        return static_cast<std::size_t>(
            std::ranges::count_if(candidate.values, [&](const auto& entry) { return test(entry.first); }));
    };
    const std::size_t withDigit = count([](BytesView value) { return std::ranges::any_of(value, isDigit); });
    const std::size_t notNumbers =
        count([](BytesView value) { return value.starts_with('0') || std::ranges::any_of(value, isLetter); });
    // The first group of a UUID looks like a short hash.
    const BytesView tail = candidate.members.front().tail();
    const bool uuid = tail.size() > 10 && tail[0] == '-' && tail[5] == '-' && tail[10] == '-';
    const bool inUuid = candidate.place.before == "-" && std::ranges::count(candidate.members.front().head(), '-') >= 3;
    constexpr std::size_t objectId = 24; // a database's, and never a hash
    return candidate.place.hexLength != objectId && withDigit * 2 >= candidate.values.size() && notNumbers > 0 &&
           !uuid && !inUuid;
}

} // namespace

bool isVersionedPerPool(const Candidate& candidate) {
    constexpr std::size_t enoughToTell = 10;
    std::map<Bytes, std::pair<std::set<BytesView>, std::size_t>> pools;
    for (const Candidate::Member& member : candidate.members) {
        auto& [values, count] = pools[outlineOf(member.head())];
        values.insert(member.value());
        ++count;
    }
    std::size_t apart = 0;
    for (const auto& [pool, seen] : pools)
        apart += seen.second >= enoughToTell && seen.first.size() * 2 <= candidate.values.size() ? seen.second : 0;
    return apart * 2 > candidate.members.size();
}

bool looksLikeVersions(const Candidate& candidate, KeySample sample) {
    constexpr std::size_t mostUnmarkedValues = 60;
    const Candidate::Place& place = candidate.place;
    const QStringList words = wordsIn(place.head);
    if (hasKeepWord(place.head)) // sessions, locks and queues are not cache, whatever their version
        return false;
    if (place.look == Look::Numbered) {
        const BytesView value = candidate.values.begin()->first;
        const bool marked = value.starts_with('v');
        // Two numbers may be a price or a coordinate, and four an address. Versions like that start low.
        const auto dots = std::ranges::count(value, '.');
        if (!marked && (dots == 1 || dots == 3) &&
            (followsAnEntity(words) || isAboutPeriods(words) || (isDigit(value[1]) && !value.starts_with("202"))))
            return false;
        return !place.floating || (sameKeysUnderEachValue(candidate) && !isVersionedPerPool(candidate));
    }
    if (candidate.values.size() > mostUnmarkedValues || (isAboutPeriods(words) && place.hexLength != 7) ||
        followsAnEntity(words))
        return false;
    switch (place.look) {
    case Look::Date:
        return !isSteady(sortedNumbers(candidate));
    case Look::Integer:
        return isTheRule(candidate, sample) && integersAreVersions(candidate, words);
    case Look::Hex:
        if (place.floating)
            return hexesAreVersions(candidate) && !isVersionedPerPool(candidate);
        return hexesAreVersions(candidate) &&
               (place.hexLength >= 7 || (candidate.values.size() > 1 && isTheRule(candidate, sample)));
    default:
        return candidate.values.begin()->first.size() >= 16 &&
               (candidate.values.size() > 1 || candidate.members.front().tail().starts_with('/'));
    }
}

} // namespace tidemark
