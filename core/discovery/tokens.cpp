#include "core/discovery/tokens.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

constexpr std::size_t mostWords = 12;
constexpr std::size_t shortestOpaque = 16;

std::size_t runOf(BytesView text, bool (*belongs)(char)) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
}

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

std::size_t dateLength(BytesView text) {
    constexpr BytesView form = "20##-##-##";
    const bool fits = text.size() >= form.size() &&
                      std::ranges::equal(form, text.substr(0, form.size()),
                                         [](char wanted, char c) { return wanted == '#' ? isDigit(c) : wanted == c; });
    return fits && endsAWord(text, form.size()) ? form.size() : 0;
}

/// Random text changes between capitals, small letters and digits far more often than words do.
std::size_t opaqueLength(BytesView text) {
    const std::size_t length = runOf(text, [](char c) { return isAlphanumeric(c) || c == '-' || c == '_'; });
    if (length < shortestOpaque)
        return 0;
    const BytesView start = text.substr(0, shortestOpaque);
    const auto kind = [](char c) { return std::pair(isUpper(c), isLower(c)); };
    int changes = 0;
    for (std::size_t i = 1; i < start.size(); ++i)
        changes += kind(start[i]) != kind(start[i - 1]) ? 1 : 0;
    const bool hexOrUuid = std::ranges::all_of(start, [](char c) { return isHex(c) || c == '-'; });
    const auto marks = std::ranges::count_if(start, [](char c) { return !isAlphanumeric(c); });
    return changes >= 5 && !hexOrUuid && marks <= 3 && std::ranges::count_if(start, isUpper) >= 2 ? length : 0;
}

/// Returns where the longest reading that spans several words ends, so that those are not read again.
std::size_t readAt(BytesView key, std::size_t start, std::vector<Token>& tokens) {
    const BytesView text = key.substr(start);
    const auto add = [&](Token::Look look, std::size_t length) {
        if (length > 0)
            tokens.push_back({.look = look, .start = start, .end = start + length});
        return length;
    };
    if (start == 0 || key[start - 1] == ':' || key[start - 1] == '/')
        add(Token::Look::Opaque, opaqueLength(text));
    if (const std::size_t length =
            std::max(add(Token::Look::Numbered, numberedLength(text)), add(Token::Look::Date, dateLength(text)));
        length > 0)
        return start + length;
    const std::size_t word = runOf(text, isAlphanumeric);
    const std::size_t letters = runOf(text, isLetter);
    const bool startsADate = word + 1 < text.size() && text[word] == '-' && isDigit(text[word + 1]);
    constexpr std::array<BytesView, 7> marks{"", "V", "r", "rev", "ver", "build", "release"};
    if (letters < word && letters + runOf(text.substr(letters), isDigit) == word && !startsADate &&
        std::ranges::find(marks, text.substr(0, letters)) != marks.end())
        tokens.push_back({.look = Token::Look::Integer, .start = start + letters, .end = start + word});
    if (runOf(text, isHex) == word && word >= 3)
        add(Token::Look::Hex, word);
    return start + word;
}

} // namespace

std::vector<Token> tokensOf(BytesView key) {
    std::vector<Token> tokens;
    std::size_t position = 0;
    for (std::size_t words = 0; position < key.size() && words < mostWords; ++words)
        position = readAt(key, position, tokens) + 1;
    if (const std::size_t last = key.find_last_of(":/|") + 1; last >= position && last < key.size())
        readAt(key, last, tokens);
    return tokens;
}

} // namespace tidemark
