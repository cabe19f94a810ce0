#include "core/discovery/discovery.h"

#include "core/discovery/narrowest.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_set>

namespace tidemark {
namespace {

constexpr std::size_t mostProposals = 20;
constexpr std::size_t mostAttempts = 100;

/// Text of several words, such as shop-v12, may hold a narrower version beside the name of an application.
bool isPhrase(const Candidate& candidate) {
    return candidate.place.look >= Token::Look::Id && std::ranges::none_of(candidate.values, [](BytesView value) {
               return std::ranges::all_of(value, isAlphanumeric) || numberedLength(value) > 0 || isUuid(value) ||
                      looksRandom(value);
           });
}

/// Where two readings of the same keys compete, the one that finds the most replaced keys is taken, then the narrower.
std::pair<int, double> meritOf(const Assessment& assessment) {
    const Candidate& candidate = *assessment.candidate;
    const Candidate::Place& place = candidate.place;
    // A {key} before the version, or a {scope} of several fields, wins only if it replaces more than three layouts.
    const Outline& outline = assessment.outline;
    const bool loose = outline.gap == Outline::Gap::Name ||
                       (outline.gap == Outline::Gap::Scope && outline.scopeOf(candidate.members.front()).contains(':'));
    const double floating = loose ? 0.3 : 1;
    const double look = 1 - static_cast<double>(place.look) / 100;
    const double recurs = assessment.recurringNames > 0 ? 1 : 0.8;
    const double early = 1 - static_cast<double>(outline.lead.size()) / 100'000;
    const int rank = isPhrase(candidate) ? 1 : 2;
    return {assessment.varies ? rank : 0, static_cast<double>(candidate.members.size() + 3 * assessment.replacedKeys) *
                                              floating * look * recurs * early};
}

std::vector<Assessment> bestFirst(const std::vector<Candidate>& candidates, const SortedKeys& keys) {
    std::multimap<std::pair<int, double>, Assessment, std::greater<>> ranked;
    for (const Candidate& candidate : candidates)
        if (const auto assessment = assess(candidate, keys))
            ranked.emplace(meritOf(*assessment), *assessment);
    return ranked | std::views::values | std::ranges::to<std::vector<Assessment>>();
}

} // namespace

std::vector<Proposal> discoverLayouts(KeySample sample) {
    const SortedKeys keys = sortedKeysOf(sample);
    const std::vector<Candidate> candidates = candidatesIn(keys);
    std::multimap<std::tuple<bool, bool, double, double>, Proposal, std::greater<>> ranked;
    std::unordered_set<const SampledKey*> taken;
    std::size_t attempts = 0;
    for (const Assessment& assessment : bestFirst(candidates, keys)) {
        const std::vector<Candidate::Member>& members = assessment.candidate->members;
        const auto overlap = std::ranges::count_if(members, [&](const auto& one) { return taken.contains(one.key); });
        // A constant such as v1 says nothing more about keys whose real version was found.
        if (overlap * 2 > std::ssize(members) || (overlap > 0 && !assessment.latest))
            continue;
        if (ranked.size() == mostProposals || ++attempts > mostAttempts)
            break;
        const auto fit = narrowestLayout(assessment, keys);
        if (!fit)
            continue;
        Preview preview = previewOf({.layouts = {fit->layout}}, sample);
        const Preview::Catch total = preview.total();
        ranked.emplace(std::tuple(overlap == 0 && fit->strangers.empty(), assessment.varies, total.bytes, total.keys),
                       Proposal{.layout = fit->layout,
                                .preview = std::move(preview),
                                .evidence = assessment.evidence(fit->strangers)});
        for (const Candidate::Member& member : members)
            taken.insert(member.key);
    }
    std::vector<Proposal> proposals;
    for (auto& [rank, proposal] : ranked)
        proposals.push_back(std::move(proposal));
    return proposals;
}

std::vector<Layout> withCompanions(const Proposal& chosen, const std::vector<Proposal>& all) {
    const auto versionsOf = [](const Proposal& proposal) {
        const std::vector<Bytes> names = proposal.preview.versionNames();
        return std::set(names.begin(), names.end());
    };
    std::vector<Layout> layouts{chosen.layout};
    for (const Proposal& other : all)
        if (other.database == chosen.database && other.layout != chosen.layout &&
            versionsOf(other) == versionsOf(chosen) &&
            leadingPrefix(other.layout.text()) == leadingPrefix(chosen.layout.text()))
            layouts.push_back(other.layout);
    return layouts;
}

RulesEdit accepting(std::vector<Layout> layouts) {
    return [layouts = std::move(layouts)](Rules& rules) {
        std::vector<Layout>& accepted = rules.scheme.layouts;
        if (!rules.accepted)
            accepted.clear();
        for (const Layout& layout : layouts)
            if (!std::ranges::contains(accepted, layout))
                accepted.push_back(layout);
        rules.accepted = true;
    };
}

} // namespace tidemark
