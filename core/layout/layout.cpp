#include "core/layout/layout.h"

#include "core/base/tr.h"
#include "core/layout/keep.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr auto npos = BytesView::npos;

/// What is between the braces, if `text` starts with a name in braces. Other braces are literal.
std::optional<BytesView> placeholderAt(BytesView text) {
    const std::size_t close = text.find_first_of("{}", 1);
    if (!text.starts_with('{') || close == npos || text[close] != '}')
        return std::nullopt;
    const BytesView inside = text.substr(1, close - 1);
    const BytesView name = trimmed(inside.substr(0, inside.find(':')));
    const bool isName = !name.empty() && isLetter(name.front()) &&
                        std::ranges::all_of(name, [](char c) { return isAlphanumeric(c) || c == '_'; });
    return isName ? std::optional(inside) : std::nullopt;
}

/// The shape of a {version}, or what is wrong with the placeholder.
Result<Shape> shapeIn(BytesView placeholder) {
    constexpr BytesView shaped = "version:";
    if (placeholder == "version")
        return Shape();
    if (!placeholder.starts_with(shaped))
        return error(
            Tr::tr("has {%1}, but the only placeholders are {version}, {scope} and {key}").arg(printable(placeholder)));
    if (const auto shape = Shape::named(placeholder.substr(shaped.size())))
        return *shape;
    return error(Tr::tr("has {%1}, but the shapes are int, hex, hexN, a length up to 128, semver and any")
                     .arg(printable(placeholder)));
}

Bytes joined(const std::vector<Bytes>& literals, std::size_t scope) {
    Bytes text = literals.front();
    for (std::size_t i = 1; i < literals.size(); ++i)
        text += (i == scope ? "{scope}" : "{key}") + literals[i];
    return text;
}

/// The fewest bytes that the placeholder before this literal takes.
std::size_t leastBefore(std::size_t literal, std::size_t scope) {
    return literal == scope ? 1 : 0;
}

} // namespace

Result<Layout> Layout::parse(BytesView text) {
    const auto refuse = [](const QString& cause) {
        return error(Tr::tr("The layout %1: write it like %2.").arg(cause, printable(usualText)));
    };
    Layout layout;
    layout.m_text = trimmed(text);
    if (layout.m_text.empty())
        return refuse(Tr::tr("is empty"));
    for (BytesView rest = layout.m_text; !rest.empty();) {
        std::vector<Bytes>& side = layout.m_tail.empty() ? layout.m_head : layout.m_tail;
        const auto placeholder = placeholderAt(rest);
        if (!placeholder) {
            side.back() += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        rest.remove_prefix(placeholder->size() + 2);
        if (*placeholder == "scope" && layout.m_scopeInHead + layout.m_scopeInTail > 0)
            return refuse(Tr::tr("has {scope} twice"));
        if (*placeholder == "scope")
            (layout.m_tail.empty() ? layout.m_scopeInHead : layout.m_scopeInTail) = side.size();
        if (*placeholder == "key" || *placeholder == "scope") {
            side.emplace_back();
            continue;
        }
        const auto shape = shapeIn(*placeholder);
        if (!shape)
            return refuse(shape.error());
        if (!layout.m_tail.empty())
            return refuse(Tr::tr("has {version} twice"));
        layout.m_shape = *shape;
        layout.m_tail.emplace_back();
    }
    if (layout.m_tail.empty())
        return refuse(Tr::tr("has no {version}"));
    return layout;
}

Layout Layout::usual() {
    return parse(usualText).value();
}

Result<Layout> Layout::withShape(BytesView shape) const {
    return parse(joined(m_head, m_scopeInHead) + "{version:" + Bytes(shape) + '}' + joined(m_tail, m_scopeInTail));
}

Bytes Layout::globFor(const Match& generation) const {
    const auto side = [&](const std::vector<Bytes>& literals, std::size_t scope) {
        Bytes glob = globOf(literals.front());
        for (std::size_t i = 1; i < literals.size(); ++i)
            glob.append(i == scope ? globOf(generation.scope) : "*").append(globOf(literals[i]));
        return glob;
    };
    return side(m_head, m_scopeInHead) + globOf(generation.version) + side(m_tail, m_scopeInTail);
}

std::optional<Layout::Match> Layout::match(BytesView key) const {
    if (!key.starts_with(m_head.front()))
        return std::nullopt;
    const auto tailStart = latestTailStart(key);
    if (!tailStart)
        return std::nullopt;
    BytesView scope;
    const auto matchAt = [&](std::size_t start) -> std::optional<Match> {
        const auto end = versionEnd(key, start, *tailStart);
        if (!end)
            return std::nullopt;
        return Match{.version = key.substr(start, *end - start),
                     .scope = m_scopeInTail > 0 ? scopeAfterVersion(key, *end) : scope};
    };

    std::size_t position = m_head.front().size();
    if (m_head.size() == 1)
        return matchAt(position);
    // The earliest place for a literal never rules out a match, so only the last gap before the version has to grow.
    for (std::size_t i = 1; i < m_head.size(); ++i) {
        const std::size_t gap = position;
        for (position += leastBefore(i, m_scopeInHead);; ++position) {
            position = key.find(m_head[i], position);
            if (position == npos)
                return std::nullopt;
            scope = i == m_scopeInHead ? key.substr(gap, position - gap) : scope;
            if (i + 1 < m_head.size())
                break;
            if (auto found = matchAt(position + m_head[i].size()))
                return found;
        }
        position += m_head[i].size();
    }
    return std::nullopt;
}

BytesView Layout::scopeAfterVersion(BytesView key, std::size_t position) const {
    for (std::size_t i = 1;; ++i) {
        const std::size_t gap = position + m_tail[i - 1].size();
        position = i + 1 == m_tail.size() ? key.size() - m_tail[i].size()
                                          : key.find(m_tail[i], gap + leastBefore(i, m_scopeInTail));
        if (i == m_scopeInTail)
            return key.substr(gap, position - gap);
    }
}

/// The last offset at which what follows the version's own literal can begin.
std::optional<std::size_t> Layout::latestTailStart(BytesView key) const {
    if (m_tail.size() == 1)
        return key.size();
    if (!key.ends_with(m_tail.back()))
        return std::nullopt;
    std::size_t start = key.size() - m_tail.back().size();
    for (std::size_t i = m_tail.size() - 1; i > 0; --i) {
        if (start < leastBefore(i, m_scopeInTail))
            return std::nullopt;
        start -= leastBefore(i, m_scopeInTail);
        if (i > 1)
            start = key.substr(0, start).rfind(m_tail[i - 1]);
        if (start == npos)
            return std::nullopt;
    }
    return start;
}

std::optional<std::size_t> Layout::versionEnd(BytesView key, std::size_t start, std::size_t tailStart) const {
    const Bytes& literal = m_tail.front();
    for (std::size_t end = start + 1; end + literal.size() <= tailStart && end - start <= Shape::longestVersion;
         ++end) {
        if (key[end - 1] == ':')
            break;
        const bool reachesTheEnd = m_tail.size() > 1 || end + literal.size() == key.size();
        if (reachesTheEnd && key.substr(end).starts_with(literal) && m_shape.accepts(key.substr(start, end - start)))
            return end;
    }
    return std::nullopt;
}

} // namespace tidemark
