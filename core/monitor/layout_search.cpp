#include "core/monitor/layout_search.h"

namespace tidemark {

void LayoutSearch::consider(const Picture& picture) {
    // Once there are generations, proposals are only for the layout editor, and one good search will do.
    const bool wanted = picture.generations.empty() || !m_searchedAWalk;
    if (m_thread.joinable() || !wanted || m_searched == picture.keyspace.sample)
        return;
    m_searchedAWalk = picture.keyspace.walked && !picture.generations.empty();
    m_searched = picture.keyspace.sample;
    m_thread = std::jthread([this, sample = m_searched] { m_found.put(discoverLayouts(*sample)); });
}

std::optional<std::vector<Proposal>> LayoutSearch::take() {
    auto found = m_found.take();
    if (found)
        m_thread.join();
    return found;
}

} // namespace tidemark
