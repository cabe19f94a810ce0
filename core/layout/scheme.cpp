#include "core/layout/scheme.h"

#include "core/layout/keep.h"

#include <algorithm>

namespace tidemark {

Scheme::Place Scheme::place(BytesView key) const {
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        const auto match = layouts[i].match(key);
        if (!match)
            continue;
        if (keeps(key))
            return {.kind = KeyKind::Kept, .layout = i};
        return {.kind = KeyKind::Generation, .name = match->version, .layout = i, .scope = match->scope};
    }
    return {.kind = KeyKind::Other, .name = leadingPrefix(key)};
}

bool Scheme::keeps(BytesView key) const {
    return (keepWords && hasKeepWord(key)) || std::ranges::contains(pointerKeys, key) ||
           std::ranges::any_of(keepGlobs, [&](const Bytes& glob) { return globMatches(glob, key); });
}

QString Scheme::layoutsText() const {
    std::vector<Bytes> texts;
    std::ranges::transform(layouts, std::back_inserter(texts), &Layout::text);
    return printableList(texts);
}

BytesView leadingPrefix(BytesView key) {
    constexpr std::size_t longest = 40;
    constexpr std::ptrdiff_t mostDigits = 3;
    const BytesView start = key.substr(0, longest);
    for (const char* separators : {":/|", "._-"}) {
        const std::size_t end = start.find_first_of(separators, 1);
        if (end != BytesView::npos && std::ranges::count_if(start.substr(0, end), isDigit) <= mostDigits)
            return start.substr(0, end + 1);
    }
    return {};
}

} // namespace tidemark
