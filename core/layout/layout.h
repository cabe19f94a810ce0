#pragma once

#include "core/base/result.h"
#include "core/layout/shape.h"

namespace tidemark {

/// A pattern that says where the version sits in a key. The one matcher for measuring and deleting.
class Layout {
public:
    static constexpr BytesView usualText = "frag:{version}:{key}";

    /// Views into the key.
    struct Match {
        BytesView version;
        BytesView scope; ///< empty if the layout has none
    };

    static Result<Layout> parse(BytesView text);
    static Layout usual();

    /// Each placeholder takes the shortest match that lets the whole key match. Linear in the key's length.
    [[nodiscard]] std::optional<Match> match(BytesView key) const;

    /// The same pattern with another test for the version.
    [[nodiscard]] Result<Layout> withShape(BytesView shape) const;
    /// A glob that matches that generation's keys, and may match others.
    [[nodiscard]] Bytes globFor(const Match& generation) const;

    /// What all of its keys start with.
    [[nodiscard]] BytesView start() const { return m_head.front(); }
    [[nodiscard]] const Bytes& text() const { return m_text; }
    bool operator==(const Layout& other) const { return m_text == other.m_text; }

private:
    Layout() = default;

    [[nodiscard]] BytesView scopeAfterVersion(BytesView key, std::size_t position) const;
    [[nodiscard]] std::optional<std::size_t> latestTailStart(BytesView key) const;
    [[nodiscard]] std::optional<std::size_t> versionEnd(BytesView key, std::size_t start, std::size_t tailStart) const;

    Bytes m_text;
    Shape m_shape;
    // The literals on each side of the version, with a {key} or the {scope} between every two. Neither list is empty.
    std::vector<Bytes> m_head{Bytes()};
    std::vector<Bytes> m_tail;
    std::size_t m_scopeInHead = 0; ///< the literal that follows {scope}, or 0
    std::size_t m_scopeInTail = 0;
};

} // namespace tidemark
