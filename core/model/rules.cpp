#include "core/model/rules.h"

namespace tidemark {

void Rules::addProtections(const Rules& other, const Rules& since) {
    const auto join = [](auto& mine, const auto& theirs, const auto& before) {
        for (const Bytes& item : theirs)
            if (std::ranges::count(mine, item) == 0 && std::ranges::count(before, item) == 0)
                mine.insert(mine.end(), item);
    };
    const auto raise = [](auto& mine, auto theirs, auto before) {
        mine = theirs > before ? std::max(mine, theirs) : mine;
    };
    join(pinned, other.pinned, since.pinned);
    join(current, other.current, since.current);
    join(scheme.keepGlobs, other.scheme.keepGlobs, since.scheme.keepGlobs);
    join(scheme.pointerKeys, other.scheme.pointerKeys, since.scheme.pointerKeys);
    raise(keepPrevious, other.keepPrevious, since.keepPrevious);
    raise(quietSeconds, other.quietSeconds, since.quietSeconds);
    raise(scheme.keepWords, other.scheme.keepWords, since.scheme.keepWords);
    ignoreReplicas = ignoreReplicas && (other.ignoreReplicas || !since.ignoreReplicas);
}

} // namespace tidemark
