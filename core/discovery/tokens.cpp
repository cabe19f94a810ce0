#include "core/discovery/tokens.h"

#include "core/layout/shape.h"

#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace tidemark {
namespace {

constexpr std::size_t mostWords = 12;
constexpr std::size_t shortestId = 5;
constexpr std::size_t shortestRunOn = 16;
constexpr BytesView uuidForm = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool endsAWord(BytesView text, std::size_t length) {
    return length == text.size() || !isAlphanumeric(text[length]);
}

/// "-rc1" belongs to the version, and "-users" to the key.
std::size_t preReleaseLength(BytesView text) {
    static const QRegularExpression form(
        R"(^(-\d+-g[0-9a-f]{7,}|-(rc|alpha|beta|dev|pre|canary|snapshot|SNAPSHOT)(\.?\d+)*)?(\+\w+)?(?![A-Za-z0-9]))");
    if (!text.starts_with('-') && !text.starts_with('+'))
        return 0;
    return form.match(QString::fromLatin1(QByteArrayView(text.substr(0, 64)))).capturedLength();
}

/// A year and the months, weeks, days or hours after it are read as one, so that none of them passes for a counter.
std::size_t dateLength(BytesView text) {
    constexpr std::size_t year = 4;
    constexpr BytesView dayFirst = "##-##-20##";
    const auto fits = [](char wanted, char c) {
        return wanted == '#' ? isDigit(c) : wanted == c || (wanted == '-' && (c == '/' || c == '_'));
    };
    if (std::ranges::equal(dayFirst, text.substr(0, dayFirst.size()), fits) && endsAWord(text, dayFirst.size()))
        return dayFirst.size();
    if (!text.starts_with("20") || runOf(text, isDigit) != year)
        return 0;
    std::size_t length = year;
    for (int parts = 0; parts < 4 && length + 1 < text.size(); ++parts) {
        if (text[length] != text[year] && text[length] != 'T')
            break;
        const std::size_t start = length + (BytesView("WwQq").contains(text[length + 1]) ? 2 : 1);
        const std::size_t digits = runOf(text.substr(start), isDigit);
        if (digits == 0 || digits > 2 || (parts >= 2 && text[length] != 'T'))
            break;
        length = start + digits;
    }
    return length > year && endsAWord(text, length) ? length : 0;
}

std::size_t runOnLength(BytesView text) {
    const std::size_t length = runOf(text, [](char c) { return isAlphanumeric(c) || c == '-' || c == '_'; });
    const BytesView start = text.substr(0, shortestRunOn);
    return length >= shortestRunOn && looksRandom(start) && std::ranges::any_of(start, isUpper) &&
                   !std::ranges::all_of(start, [](char c) { return isHex(c) || c == '-'; })
               ? length
               : 0;
}

/// The readings that begin at one place in a key.
struct Readings {
    std::vector<Token>& tokens;
    std::size_t start;
    BytesView text;

    std::size_t add(Token::Look look, std::size_t length) {
        if (length > 0 && length <= Shape::longestVersion)
            tokens.push_back({.look = look, .start = start, .end = start + length});
        return length;
    }

    void addText(std::size_t length, bool wholeField) {
        const BytesView value = text.substr(0, length);
        if (std::ranges::all_of(value, isDigit) || (length >= shortestId && std::ranges::all_of(value, isHex)))
            return;
        if (length >= shortestId)
            add(Token::Look::Id, length);
        if (wholeField)
            add(std::ranges::any_of(value, isDigit) ? Token::Look::Label : Token::Look::Word, length);
    }

    void addWord(std::size_t word) {
        const std::size_t letters = runOf(text, isLetter);
        const bool hex = runOf(text, isHex) == word;
        if (letters < word && letters + runOf(text.substr(letters), isDigit) == word)
            tokens.push_back({.look = Token::Look::Integer, .start = start + letters, .end = start + word});
        if (hex && word >= 3)
            add(Token::Look::Hex, word);
    }
};

/// Returns where the longest reading that spans several words ends, so that those are not read again.
std::size_t readAt(BytesView key, std::size_t start, std::vector<Token>& tokens) {
    Readings readings{.tokens = tokens, .start = start, .text = key.substr(start, Shape::longestVersion + 2)};
    const BytesView text = readings.text;
    if (isUuid(text.substr(0, uuidForm.size())))
        return start + readings.add(Token::Look::Id, uuidForm.size());
    if (const std::size_t length = readings.add(Token::Look::Date, dateLength(text)); length > 0)
        return start + length;
    std::size_t field = 0;
    if (start == 0 || endsAField(key[start - 1])) {
        field = runOf(text, [](char c) { return !endsAField(c); });
        readings.addText(field, true);
        readings.add(Token::Look::RunOn, runOnLength(text.substr(0, Shape::longestVersion)));
    }
    if (const std::size_t length = readings.add(Token::Look::Numbered, numberedLength(text)); length > 0)
        return start + length;
    const std::size_t word = runOf(text, isAlphanumeric);
    if (word != field)
        readings.addText(word, false);
    readings.addWord(word);
    return start + runOf(key.substr(start), isAlphanumeric);
}

} // namespace

std::vector<Token> tokensOf(BytesView key) {
    std::vector<Token> tokens;
    std::size_t position = 0;
    for (std::size_t words = 0; position < key.size() && words < mostWords; ++words)
        position = readAt(key, position, tokens) + 1;
    std::size_t last = key.size() - (!key.empty() && endsAField(key.back()) ? 1 : 0);
    while (last > position && !endsAField(key[last - 1]))
        --last;
    if (last >= position && last < key.size())
        readAt(key, last, tokens);
    std::ranges::stable_partition(tokens, [&](const Token& token) { return token.end + 1 >= key.size(); });
    return tokens;
}

std::size_t numberedLength(BytesView text) {
    const bool marked = text.starts_with('v');
    std::size_t length = marked ? 1 : 0;
    int numbers = 0;
    for (std::size_t next = length, digits = 0; next < text.size() && (digits = runOf(text.substr(next), isDigit)) > 0;
         next = length + 1) {
        ++numbers;
        length = next + digits;
        if (!text.substr(length).starts_with('.'))
            break;
    }
    if (numbers < (marked ? 1 : 2) || !endsAWord(text, length))
        return 0;
    return length + preReleaseLength(text.substr(length));
}

bool looksRandom(BytesView text) {
    const auto kind = [](char c) { return std::pair(isUpper(c), isLower(c)); };
    std::size_t changes = 0;
    for (std::size_t i = 1; i < text.size(); ++i)
        changes += isAlphanumeric(text[i]) && isAlphanumeric(text[i - 1]) && kind(text[i]) != kind(text[i - 1]) ? 1 : 0;
    return changes >= 2 && changes * 4 >= text.size();
}

bool isUuid(BytesView text) {
    return std::ranges::equal(uuidForm, text, [](char wanted, char c) { return wanted == 'x' ? isHex(c) : c == '-'; });
}

bool endsAField(char c) {
    return !isAlphanumeric(c) && c != '-' && c != '_' && c != '.' && c != '+' && c != '=';
}

std::size_t runOf(BytesView text, bool (*belongs)(char)) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
}

BytesView commonStart(BytesView a, BytesView b) {
    return a.substr(0, static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin()));
}

BytesView commonEnd(BytesView a, BytesView b) {
    const auto differing = std::ranges::mismatch(a | std::views::reverse, b | std::views::reverse).in1;
    return a.substr(static_cast<std::size_t>(a.rend() - differing));
}

BytesView wholeWords(BytesView text) {
    while (!text.empty() && isAlphanumeric(text.back()))
        text.remove_suffix(1);
    return text;
}

} // namespace tidemark
