#include "core/discovery/discovery.h"

#include "core/discovery/version_tests.h"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace tidemark {
namespace {

constexpr std::size_t mostProposals = 20;

/// Where two readings of the same keys compete, the one with the higher merit is taken.
double meritOf(const Candidate& candidate) {
    const Candidate::Place& place = candidate.place;
    // One layout with a {key} before the version wins only if it replaces more than three literal ones.
    const double floating = place.floating ? 0.3 : 1;
    const bool faint = place.look == Token::Look::Integer || (place.look == Token::Look::Hex && place.hexLength < 7);
    const double varies = candidate.values.size() > 1 ? 1 : 0.4;
    const double early = 1 - static_cast<double>(place.head.size()) / 1000;
    return static_cast<double>(candidate.members.size()) * floating * (faint ? 0.8 : 1) * varies * early *
           (place.look == Token::Look::Integer ? 0.99 : 1);
}

bool belongsToAPool(const Candidate& candidate, const std::vector<const Candidate*>& pooled) {
    return std::ranges::any_of(pooled, [&](const Candidate* pools) {
        return candidate.place.hexLength == pools->place.hexLength &&
               candidate.place.head.starts_with(pools->place.head) &&
               pools->values.contains(candidate.values.begin()->first);
    });
}

/// The real matcher has the last word: it must catch the keys that the signs were read from, and few others.
std::optional<Proposal> proposalFor(const Candidate& candidate, KeySample sample) {
    double expected = 0;
    for (const Candidate::Member& member : candidate.members)
        expected += member.key->weight;
    std::optional<Proposal> best;
    for (const bool strictly : {false, true}) {
        const auto layout = candidate.layout(strictly);
        if (!layout)
            continue;
        Preview preview = previewOf({.layouts = {*layout}}, sample);
        const bool plausible = !preview.versions.empty() && preview.total().keys <= 2 * expected &&
                               preview.versions.size() <= 2 * candidate.values.size() + 2;
        if (plausible && (!best || preview.versions.size() < best->preview.versions.size()))
            best = Proposal{*layout, std::move(preview)};
    }
    return best;
}

} // namespace

std::vector<Proposal> discoverLayouts(KeySample sample) {
    std::vector<Candidate> candidates = candidatesIn(sample);
    std::ranges::stable_sort(candidates, std::greater(), meritOf);
    std::vector<const Candidate*> pooled;
    for (const Candidate& candidate : candidates)
        if (candidate.place.floating && candidate.place.look == Token::Look::Hex && isVersionedPerPool(candidate))
            pooled.push_back(&candidate);

    std::vector<Proposal> proposals;
    std::unordered_set<const SampledKey*> taken;
    for (const Candidate& candidate : candidates) {
        const auto overlap =
            std::ranges::count_if(candidate.members, [&](const auto& member) { return taken.contains(member.key); });
        if (proposals.size() == mostProposals || overlap * 2 > std::ssize(candidate.members) ||
            belongsToAPool(candidate, pooled) || !looksLikeVersions(candidate, sample))
            continue;
        auto proposal = proposalFor(candidate, sample);
        if (!proposal)
            continue;
        proposals.push_back(std::move(*proposal));
        for (const Candidate::Member& member : candidate.members)
            taken.insert(member.key);
    }
    std::ranges::stable_sort(proposals, std::greater(), [](const Proposal& proposal) {
        const Preview::Catch total = proposal.preview.total();
        return std::tuple(proposal.preview.versions.size() > 1, total.bytes, total.keys);
    });
    return proposals;
}

std::vector<Layout> withCompanions(const Proposal& chosen, const std::vector<Proposal>& all) {
    const auto versionsOf = [](const Proposal& proposal) {
        const std::vector<Bytes> names = proposal.preview.versionNames();
        return std::set(names.begin(), names.end());
    };
    std::vector<Layout> layouts{chosen.layout};
    for (const Proposal& other : all)
        if (other.layout != chosen.layout && versionsOf(other) == versionsOf(chosen) &&
            leadingPrefix(other.layout.text()) == leadingPrefix(chosen.layout.text()))
            layouts.push_back(other.layout);
    return layouts;
}

} // namespace tidemark
