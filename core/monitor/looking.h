#pragma once

#include "core/census/observe.h"
#include "core/discovery/discovery.h"

namespace tidemark {

/// What discovery has found in one database. Until a layout is accepted for the address, both programs look by these
/// proposals. Rules that are changed so are still not accepted, and nothing can be deleted under them.
class Looking {
public:
    /// Samples the selected database, unless it has done so for these rules' layouts. Blocks.
    void glance(Server& server, const Rules& rules);
    /// Searches a sample that it has not seen yet. Layouts are only ever added, so that the chart stays as it is.
    void search(const std::shared_ptr<const std::vector<SampledKey>>& sample, const Rules& rules, int database);

    [[nodiscard]] Rules applyTo(Rules rules) const;
    [[nodiscard]] const std::shared_ptr<const std::vector<Proposal>>& proposals() const { return m_proposals; }

private:
    std::optional<std::vector<Layout>> m_saved; ///< those of the rules at the last glance
    std::vector<Layout> m_layouts;
    std::weak_ptr<const std::vector<SampledKey>> m_searched;
    std::shared_ptr<const std::vector<Proposal>> m_proposals = std::make_shared<std::vector<Proposal>>();
};

} // namespace tidemark
