#pragma once

#include <QString>

#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// Key names, versions and layouts are bytes in no particular encoding.
using Bytes = std::string;
using BytesView = std::string_view;

/// Text that is safe in a terminal or a plain label: control characters and invalid UTF-8 are escaped.
QString printable(BytesView bytes);

/// "a, b, c and 4 more"
QString printableList(const std::vector<Bytes>& names, std::size_t most = 8, QString (*textOf)(BytesView) = printable);

/// Without the ASCII white space at either end.
BytesView trimmed(BytesView bytes);

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isLower(char c) {
    return c >= 'a' && c <= 'z';
}
constexpr bool isUpper(char c) {
    return c >= 'A' && c <= 'Z';
}
constexpr bool isLetter(char c) {
    return isLower(c) || isUpper(c);
}
constexpr bool isAlphanumeric(char c) {
    return isLetter(c) || isDigit(c);
}
constexpr bool isHex(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

} // namespace tidemark
