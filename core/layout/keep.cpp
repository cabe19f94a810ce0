#include "core/layout/keep.h"

#include <algorithm>
#include <array>
#include <optional>

#include <QRegularExpression>

namespace tidemark {
namespace {

bool classContains(BytesView members, char c) {
    const bool negated = members.starts_with('^') || members.starts_with('!');
    bool found = false;
    for (std::size_t i = negated ? 1 : 0; i < members.size(); ++i) {
        if (members[i] == '\\' && i + 1 < members.size())
            ++i;
        const auto low = static_cast<unsigned char>(members[i]);
        if (i + 2 < members.size() && members[i + 1] == '-')
            i += 2;
        const auto high = static_cast<unsigned char>(members[i]);
        const auto byte = static_cast<unsigned char>(c);
        found = found || (byte >= std::min(low, high) && byte <= std::max(low, high));
    }
    return found != negated;
}

/// The length of the glob's first element if it matches `c`, else 0.
std::size_t matchOne(BytesView glob, char c) {
    if (glob.front() == '\\' && glob.size() > 1)
        return glob[1] == c ? 2 : 0;
    if (glob.front() == '[')
        for (std::size_t i = 1; i < glob.size(); i += glob[i] == '\\' ? 2 : 1)
            if (glob[i] == ']')
                return classContains(glob.substr(1, i - 1), c) ? i + 1 : 0;
    return glob.front() == '?' || glob.front() == c ? 1 : 0;
}

bool isKeepWord(BytesView word) {
    static constexpr auto words = std::to_array<BytesView>(
        {"sid",        "sess",        "sessid",   "phpsessid", "jsessionid", "usersession", "usersessions",
         "lock",       "locks",       "lockfile", "lockfiles", "redlock",    "mutex",       "semaphore",
         "semaphores", "idempotency", "queue",    "queues",    "jobqueue",   "bull",        "bullmq",
         "sidekiq",    "celery",      "resque",   "joblock"});
    constexpr char lowerCaseBit = 0x20;
    const auto is = [](BytesView text, BytesView wanted) {
        return std::ranges::equal(text, wanted, [](char a, char b) { return (a | lowerCaseBit) == b; });
    };
    const auto startsWith = [&](BytesView wanted) { return is(word.substr(0, wanted.size()), wanted); };
    return word.size() >= 3 && (startsWith("session") || startsWith("aspsession") ||
                                std::ranges::any_of(words, [&](BytesView wanted) { return is(word, wanted); }));
}

/// Between "user" and "Lock", and between "HTTP" and "Session".
bool isCamelStep(BytesView text, std::size_t i) {
    return isUpper(text[i]) && (isLower(text[i - 1]) || (i + 1 < text.size() && isLower(text[i + 1])));
}

} // namespace

bool globMatches(BytesView glob, BytesView key) {
    std::size_t g = 0;
    std::size_t k = 0;
    std::optional<std::pair<std::size_t, std::size_t>> lastStar;
    while (k < key.size()) {
        if (g < glob.size() && glob[g] == '*') {
            lastStar = {++g, k};
        } else if (const std::size_t step = g < glob.size() ? matchOne(glob.substr(g), key[k]) : 0; step > 0) {
            g += step;
            ++k;
        } else if (lastStar) {
            g = lastStar->first;
            k = ++lastStar->second;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*', g) == BytesView::npos;
}

Bytes globOf(BytesView text, bool starsVary) {
    Bytes glob;
    for (const char c : text)
        glob.append(c == '?' || c == '[' || c == '\\' || (c == '*' && !starsVary) ? 1 : 0, '\\').push_back(c);
    return glob;
}

std::optional<std::size_t> endOfSessionWord(BytesView text) {
    const auto has = [text](BytesView part) {
        return !std::ranges::search(text, part, [](char a, char b) { return (a | 0x20) == b; }).empty();
    };
    if (!has("sess") && !has("sid"))
        return std::nullopt;
    // The secret may run straight on from the word.
    static const QRegularExpression word("(?i:sessions?|sessid|(?<![a-z])(?:sess|sid)(?![a-z]))|Sess(?![a-z])");
    static const QRegularExpression otherWord("(?i:ob|pos)$");
    const QString latin = QString::fromLatin1(QByteArrayView(text));
    const auto match = word.match(latin);
    return match.hasMatch() && !latin.first(match.capturedStart()).contains(otherWord)
               ? std::optional<std::size_t>(match.capturedEnd())
               : std::nullopt;
}

bool hasKeepWord(BytesView text) {
    for (std::size_t start = 0; start < text.size();) {
        std::size_t end = start + 1;
        if (isLetter(text[start])) {
            while (end < text.size() && isLetter(text[end]) && !isCamelStep(text, end))
                ++end;
            if (isKeepWord(text.substr(start, end - start)))
                return true;
        }
        start = end;
    }
    return false;
}

} // namespace tidemark
