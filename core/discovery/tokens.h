#pragma once

#include "core/base/bytes.h"

namespace tidemark {

/// A piece of a key that could be a version, going by its looks alone.
struct Token {
    enum class Look {
        Numbered, ///< v12, 1.4.2, 2.0-rc1
        Date,     ///< 2025-06-08, 2025-W23
        Integer,  ///< 7
        Hex,      ///< a1b2c3d, 061
        Id,       ///< any text, taken with others of the same length
        RunOn,    ///< a long random build id, which may run straight on into the rest of the key
        Label,    ///< any text with a digit, of any length
        Word,     ///< any text with none
    };

    Look look = Look::Integer;
    std::size_t start = 0;
    std::size_t end = 0;
};

/// Every reading of the key's last field and of its first few words. One place can have several.
std::vector<Token> tokensOf(BytesView key);

/// The length of the v12 or 1.4.2-rc1 that the text starts with, or 0.
std::size_t numberedLength(BytesView text);
/// Random text changes between capitals, small letters and digits far more often than words do.
bool looksRandom(BytesView text);
bool isUuid(BytesView text);
/// Whether the character ends a field. Marks such as - and _ may be inside one.
bool endsAField(char c);

constexpr bool isNotDigit(char c) {
    return !isDigit(c);
}

/// How many characters at the start of the text pass the test.
std::size_t runOf(BytesView text, bool (*belongs)(char));
BytesView commonStart(BytesView a, BytesView b);
BytesView commonEnd(BytesView a, BytesView b);
/// Up to and including the last character that is not a letter or a digit.
BytesView wholeWords(BytesView text);

} // namespace tidemark
