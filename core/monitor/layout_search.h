#pragma once

#include "core/base/mailbox.h"
#include "core/discovery/discovery.h"
#include "core/model/picture.h"

#include <thread>

namespace tidemark {

/// Looks for layouts in the samples of a watched server, on a thread of its own. Its methods are for the thread that
/// made it.
class LayoutSearch {
public:
    /// Starts a search if this picture could give better proposals than the last one searched.
    void consider(const Picture& picture);
    std::optional<std::vector<Proposal>> take();

private:
    std::shared_ptr<const std::vector<SampledKey>> m_searched;
    bool m_searchedAWalk = false;
    Mailbox<std::vector<Proposal>> m_found;
    std::jthread m_thread; ///< joinable until its result has been taken
};

} // namespace tidemark
