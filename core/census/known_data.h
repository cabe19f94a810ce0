#pragma once

#include "core/census/key_probe.h"
#include "core/model/rules.h"

namespace tidemark {

/// The owner's "no" on keys with no TTL is about those keys, however another layout spells them.
class KnownData {
public:
    explicit KnownData(const Rules& rules) {
        for (const Bytes& text : rules.dataWithoutTtl)
            if (const auto layout = Layout::parse(text))
                m_layouts.push_back(*layout);
    }

    /// Sets KeyTraits::isData of a key that was found in this family.
    void mark(ProbedKey& key, const Family& family) const {
        if (key.traits && !key.traits->expires)
            key.traits->isData = std::ranges::any_of(m_layouts, [&](const Layout& layout) {
                return layout.text() != family.layout && layout.match(key.name);
            });
    }

private:
    std::vector<Layout> m_layouts;
};

} // namespace tidemark
