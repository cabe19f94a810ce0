#include "core/monitor/looking.h"

#include <algorithm>

namespace tidemark {

void Looking::glance(Server& server, const Rules& rules) {
    if (rules.accepted || std::exchange(m_saved, rules.scheme.layouts) == rules.scheme.layouts)
        return;
    m_layouts.clear();
    if (server.keyCount() > 0)
        search(sampleForDiscovery(server, rules), rules, server.target().database);
}

void Looking::search(const std::shared_ptr<const std::vector<SampledKey>>& sample, const Rules& rules, int database) {
    if (!sample || std::exchange(m_searched, sample).lock() == sample)
        return;
    std::vector<Proposal> proposals = discoverLayouts(*sample);
    Scheme found = rules.scheme;
    found.layouts = m_layouts;
    const auto addIfItCatches = [&](const Layout& layout, const auto& keys, auto nameOf) {
        if (std::ranges::any_of(
                keys, [&](BytesView name) { return layout.match(name) && found.place(name).kind == KeyKind::Other; },
                nameOf))
            found.layouts.push_back(layout);
    };
    for (const Layout& layout : m_saved.value_or(std::vector<Layout>()))
        addIfItCatches(layout, *sample, &SampledKey::name);
    for (Proposal& proposal : proposals) {
        proposal.database = database;
        // One version alone may be a constant, and has nothing to show.
        if (proposal.preview.versions.size() > std::max<std::size_t>(1, proposal.preview.scopes))
            addIfItCatches(proposal.layout, proposal.preview.total().examples, std::identity());
    }
    m_layouts = std::move(found.layouts);
    m_proposals = std::make_shared<const std::vector<Proposal>>(std::move(proposals));
}

Rules Looking::applyTo(Rules rules) const {
    std::vector<Layout> layouts = m_layouts;
    std::erase_if(layouts, [&](const Layout& layout) { return rules.declined.contains(layout.text()); });
    if (!rules.accepted && !layouts.empty())
        rules.scheme.layouts = std::move(layouts);
    return rules;
}

} // namespace tidemark
