#include "core/discovery/outline.h"

#include <algorithm>
#include <unordered_map>

namespace tidemark {
namespace {

constexpr std::size_t fewestKeysPerScope = 4;

/// The members that have the same text in a part of their names.
struct Part {
    std::size_t keys = 0;
    std::map<BytesView, double> lastUses; ///< of each value; 0 where that is not known

    [[nodiscard]] const std::pair<const BytesView, double>& newest() const {
        return *std::ranges::min_element(lastUses, {}, [](const auto& entry) { return entry.second; });
    }
};
using Parts = std::map<BytesView, Part>;

/// Nothing if there are so many that they are names.
Parts partsOf(const Candidate& candidate, const auto& textOf) {
    Parts parts;
    for (const Candidate::Member& member : candidate.members) {
        Part& part = parts[textOf(member)];
        if (parts.size() * fewestKeysPerScope > candidate.members.size())
            return {};
        ++part.keys;
        const double idle = member.key->idle.value_or(0);
        double& last = part.lastUses.try_emplace(member.value(), idle).first->second;
        last = std::min(last, idle);
    }
    return parts;
}

/// Some part goes on with a value that the most recently used part has left, or never had.
bool goSeparateWays(const Parts& parts, bool timed) {
    constexpr std::size_t enoughToTell = 8;
    if (parts.size() < 2)
        return false;
    const Part& leader = std::ranges::min_element(parts, {}, [](const auto& entry) {
                             return std::pair(entry.second.newest().second, -static_cast<double>(entry.second.keys));
                         })->second;
    const BytesView current = leader.newest().first;
    std::map<BytesView, double> left;
    for (const auto& [text, part] : parts)
        if (timed ? part.newest().first == current : &part == &leader)
            for (const auto& [value, idle] : part.lastUses)
                left[value] = std::min(idle, left.try_emplace(value, idle).first->second);
    return std::ranges::any_of(parts, [&](const auto& entry) {
        const Part& part = entry.second;
        const auto isLeaders = [&](const auto& use) { return left.contains(use.first); };
        if (!timed)
            return (part.keys >= enoughToTell && !std::ranges::all_of(part.lastUses, isLeaders)) ||
                   (part.keys >= enoughToTell * enoughToTell && part.lastUses.size() < left.size());
        const auto& [value, idle] = part.newest();
        return part.keys >= enoughToTell && value != current &&
               (!left.contains(value) || idle + deployOverlap < left.at(value));
    });
}

bool isTimed(const Candidate& candidate) {
    return std::ranges::any_of(candidate.members, [](const auto& member) { return member.key->idle.has_value(); });
}

/// How the parts would do as versions, with `restOf` as the name. Each is known by its newest value's keys, since the
/// deploys within it would pass for pauses.
Behaviour behaviourOfParts(const Candidate& candidate, const Parts& parts, const auto& textOf, const auto& restOf) {
    std::unordered_map<BytesView, BytesView> newest;
    for (const auto& [text, part] : parts)
        newest[text] = part.newest().first;
    std::vector<Sighting> sightings;
    for (const Candidate::Member& member : candidate.members)
        if (const BytesView text = textOf(member); newest[text] == member.value())
            sightings.push_back({.key = member.key, .value = text, .after = restOf(member)});
    return behaviourOf(sightings);
}

bool isHash(BytesView text) {
    return text.size() >= 7 && std::ranges::all_of(text, isHex);
}

BytesView wholeFields(BytesView text) {
    while (!text.empty() && !endsAField(text.back()))
        text.remove_suffix(1);
    return text;
}

BytesView leadOf(const Candidate& candidate) {
    const BytesView anchor = candidate.place.head;
    BytesView common = candidate.common(&Candidate::Member::head, commonStart);
    // The next deploy may change a number that is the same so far, or something in another folder.
    const BytesView beyond = common.substr(anchor.size());
    const std::size_t fields = wholeFields(beyond).size();
    common = wholeWords(common.substr(0, anchor.size() + fields + runOf(beyond.substr(fields), isNotDigit)));
    const std::size_t folder = common.find('/', anchor.empty() ? 0 : anchor.size() - 1);
    return folder == BytesView::npos ? common : common.substr(0, folder + 1);
}

/// The whole fields that all heads end with, or else the last marks.
BytesView closingOf(const Candidate& candidate) {
    const BytesView common = candidate.common(&Candidate::Member::head, commonEnd);
    if (const std::size_t field = common.find(':'); field != BytesView::npos)
        return common.substr(field);
    std::size_t start = wholeWords(common).size();
    while (start > 0 && !isAlphanumeric(common[start - 1]))
        --start;
    return common.substr(start);
}

std::optional<Outline::Gap> gapKind(const Candidate& candidate, const Outline& outline) {
    const auto gapOf = [&](const Candidate::Member& member) { return outline.gapOf(member); };
    const Parts gaps = partsOf(candidate, gapOf);
    if (gaps.empty()) {
        const Parts kinds = partsOf(candidate, [&](const Candidate::Member& member) {
            const BytesView word = gapOf(member).substr(0, runOf(gapOf(member), isAlphanumeric));
            return std::ranges::all_of(word, isLetter) ? word : BytesView();
        });
        return goSeparateWays(kinds, isTimed(candidate)) ? std::nullopt : std::optional(Outline::Gap::Name);
    }
    const bool versionLike = std::ranges::all_of(gaps, [](const auto& entry) {
        return numberedLength(entry.first) > 0 || isHash(entry.first) || std::ranges::all_of(entry.first, isDigit);
    });
    const Behaviour own = behaviourOfParts(candidate, gaps, gapOf, std::mem_fn(&Candidate::Member::tail));
    if (own.successions > 0 && own.sideBySide == 0 && (versionLike || own.handovers + 1 == gaps.size())) {
        // Of two versions, the one that changes more often tells the generations apart.
        return gaps.size() > candidate.values.size() ? std::nullopt : std::optional(Outline::Gap::OtherVersion);
    }
    // A first word names an application, and those that deploy together today need not tomorrow.
    return outline.lead.empty() || goSeparateWays(gaps, isTimed(candidate)) ? Outline::Gap::Scope : Outline::Gap::Name;
}

/// The field after the version is a scope if it names sites or services that deploy separately. If their versions
/// and names both differ, families tell them apart with no help.
bool isScopedAfter(const Candidate& candidate, const Outline& outline) {
    const auto scopeOf = [&](const Candidate::Member& member) { return outline.scopeOf(member); };
    const Parts scopes = partsOf(candidate, scopeOf);
    if (scopes.size() < 2 || scopes.contains(""))
        return false;
    const auto restOf = [&](const Candidate::Member& member) { return outline.sightingOf(member).after; };
    constexpr std::size_t mostSites = 50;
    const bool hashed = scopes.size() <= mostSites &&
                        std::ranges::all_of(scopes, [](const auto& entry) { return isHash(entry.first); });
    if (!hashed && !goSeparateWays(scopes, isTimed(candidate)))
        return false;
    const Behaviour own = behaviourOfParts(candidate, scopes, scopeOf, restOf);
    if (own.successions > 0 && own.sideBySide == 0 && (!hashed || own.handovers > 0))
        return false; // a second version
    std::size_t uses = 0;
    for (const auto& [scope, part] : scopes)
        uses += part.lastUses.size();
    return hashed || uses > candidate.values.size() || own.recurringNames > 0;
}

Outline withScopeAfter(const Candidate& candidate, const Outline& plain) {
    const BytesView tail = candidate.members.front().tail();
    Outline scoped = plain;
    scoped.scopeOpening = tail.substr(0, runOf(tail, [](char c) { return !isAlphanumeric(c); }));
    if (scoped.scopeOpening.empty())
        return plain;
    const BytesView rest = tail.substr(scoped.scopeOpening.size());
    const std::size_t field = runOf(rest, [](char c) { return !endsAField(c); });
    scoped.scopeClosing = rest.substr(field < rest.size() ? field : std::min(field, rest.find(tail.front())), 1);
    return !scoped.scopeClosing.empty() && isScopedAfter(candidate, scoped) ? scoped : plain;
}

} // namespace

BytesView Outline::gapOf(const Candidate::Member& member) const {
    const BytesView rest = member.head().substr(lead.size());
    return rest.substr(0, rest.size() - std::min(rest.size(), closing.size()));
}

BytesView Outline::scopeOf(const Candidate::Member& member) const {
    if (gap == Gap::Scope)
        return gapOf(member);
    if (scopeOpening.empty() || !member.tail().starts_with(scopeOpening))
        return {};
    const BytesView rest = member.tail().substr(scopeOpening.size());
    const std::size_t end = rest.find(scopeClosing);
    return end == BytesView::npos ? BytesView() : rest.substr(0, end);
}

Sighting Outline::sightingOf(const Candidate::Member& member) const {
    return {.key = member.key,
            .value = member.value(),
            .before = gap == Gap::Name ? gapOf(member) : BytesView(),
            .after = member.tail().substr(scopeOpening.empty() ? 0 : scopeOpening.size() + scopeOf(member).size())};
}

std::optional<Outline> outlineOf(const Candidate& candidate) {
    Outline outline{.lead = candidate.place.head};
    if (candidate.place.floating) {
        outline = {.lead = leadOf(candidate), .closing = closingOf(candidate)};
        if (std::ranges::any_of(candidate.members, [&](const auto& member) { return outline.gapOf(member).empty(); }))
            return std::nullopt;
        const auto gap = gapKind(candidate, outline);
        if (!gap)
            return std::nullopt;
        outline.gap = *gap;
    }
    return outline.gap == Outline::Gap::Scope ? outline : withScopeAfter(candidate, outline);
}

} // namespace tidemark
