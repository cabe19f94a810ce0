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
    join(dataWithoutTtl, other.dataWithoutTtl, since.dataWithoutTtl);
    std::erase_if(cacheWithoutTtl, [&](const Bytes& layout) {
        return since.cacheWithoutTtl.contains(layout) && !other.cacheWithoutTtl.contains(layout);
    });
    raise(keepPrevious, other.keepPrevious, since.keepPrevious);
    raise(quietSeconds, other.quietSeconds, since.quietSeconds);
    raise(scheme.keepWords, other.scheme.keepWords, since.scheme.keepWords);
    ignoreReplicas = ignoreReplicas && (other.ignoreReplicas || !since.ignoreReplicas);
}

Rules Rules::carriedOver(const Rules& saved) const {
    Rules rules = *this;
    rules.accepted = saved.accepted;
    rules.declined = saved.declined;
    rules.scheme.layouts = saved.accepted ? saved.scheme.layouts : std::vector<Layout>();
    rules.scheme.pointerKeys.clear();
    rules.scheme.keepWords = scheme.keepWords || saved.scheme.keepWords;
    rules.cacheWithoutTtl = saved.cacheWithoutTtl;
    // A version that is current here is kept there, but says nothing of what is deployed there.
    rules.pinned.merge(rules.current);
    rules.current.clear();
    rules.addProtections(saved, Rules());
    return rules;
}

void Rules::liftProtections(const Rules& before, const Rules& after) {
    const auto drop = [](auto& mine, const auto& was, const auto& is) {
        std::erase_if(mine,
                      [&](const Bytes& item) { return std::ranges::count(was, item) > std::ranges::count(is, item); });
    };
    const auto lower = [](auto& mine, auto was, auto is) { mine = is < was ? std::min(mine, is) : mine; };
    drop(pinned, before.pinned, after.pinned);
    drop(current, before.current, after.current);
    drop(scheme.keepGlobs, before.scheme.keepGlobs, after.scheme.keepGlobs);
    drop(scheme.pointerKeys, before.scheme.pointerKeys, after.scheme.pointerKeys);
    drop(dataWithoutTtl, before.dataWithoutTtl, after.dataWithoutTtl);
    lower(keepPrevious, before.keepPrevious, after.keepPrevious);
    lower(quietSeconds, before.quietSeconds, std::max(after.quietSeconds, Rules().quietSeconds));
}

} // namespace tidemark
