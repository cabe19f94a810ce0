#include "core/layout/shape.h"

#include <algorithm>
#include <charconv>

namespace tidemark {
namespace {

constexpr std::size_t shortestHash = 7;

/// Removes the leading digits. False if there are none.
bool skipNumber(BytesView& text) {
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    text.remove_prefix(digits);
    return digits > 0;
}

bool skip(BytesView& text, char wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

bool isSuffix(BytesView text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) {
        return isAlphanumeric(c) || c == '.' || c == '-' || c == '_' || c == '+';
    });
}

bool isNumbered(BytesView text) {
    skip(text, 'v');
    do {
        if (!skipNumber(text))
            return false;
    } while (skip(text, '.'));
    // Further numbers after a dash are a suffix like any other.
    return text.empty() || (skip(text, '-') && isSuffix(text));
}

bool isSemver(BytesView text) {
    skip(text, 'v');
    if (!(skipNumber(text) && skip(text, '.') && skipNumber(text) && skip(text, '.') && skipNumber(text)))
        return false;
    return text.empty() || ((skip(text, '-') || skip(text, '+')) && isSuffix(text));
}

} // namespace

std::optional<Shape> Shape::named(BytesView name) {
    for (const auto& [word, kind] :
         {std::pair{"int", Kind::Integer}, {"hex", Kind::Hex}, {"semver", Kind::Semver}, {"any", Kind::Any}})
        if (name == word)
            return Shape(kind, 0);
    const bool hex = name.starts_with("hex");
    name.remove_prefix(hex ? 3 : 0);
    std::size_t length = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), length).ptr != name.data() + name.size() ||
        length == 0 || length > longestVersion)
        return std::nullopt;
    return Shape(hex ? Kind::Hex : Kind::Any, length);
}

bool Shape::accepts(BytesView version) const {
    if (version.empty() || (m_length != 0 && version.size() != m_length))
        return false;
    switch (m_kind) {
    case Kind::Usual:
        return isNumbered(version) || (version.size() >= shortestHash && std::ranges::all_of(version, isHex));
    case Kind::Integer:
        return std::ranges::all_of(version, isDigit);
    case Kind::Hex:
        return std::ranges::all_of(version, isHex);
    case Kind::Semver:
        return isSemver(version);
    case Kind::Any:
        break;
    }
    return true;
}

} // namespace tidemark
