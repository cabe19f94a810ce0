#include "core/discovery/narrowest.h"

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

bool everyValue(const Candidate& candidate, const auto& test) {
    return std::ranges::all_of(candidate.values, test);
}

Bytes numberedShape(const Candidate& candidate) {
    // Before one of these marks, the shortest plain version would be only the first number.
    const BytesView tail = candidate.members.front().tail();
    const bool ambiguous = !tail.empty() && !endsAField(tail.front()) && !tail.starts_with("..");
    const std::size_t length = candidate.values.front().size();
    const bool usual = everyValue(candidate, [](BytesView value) { return Shape().accepts(value); });
    if (candidate.place.look == Token::Look::Date)
        return ambiguous || !usual ? ':' + std::to_string(length) : "";
    const Shape semver = Shape::named("semver").value();
    if ((ambiguous || !usual) && everyValue(candidate, [&](BytesView value) { return semver.accepts(value); }))
        return ":semver";
    return usual ? "" : ":any";
}

/// With the words that all values start or end with, as in release-{version:6}, outside the placeholder.
Bytes textVersion(const Candidate& candidate) {
    BytesView start;
    BytesView end;
    if (candidate.values.size() > 1) {
        start = wholeWords(candidate.common(&Candidate::Member::value, commonStart));
        end = candidate.common(&Candidate::Member::value, commonEnd);
        end.remove_prefix(runOf(end, isAlphanumeric));
    }
    // Numbers change, and an id can start or end with a mark by chance.
    for (BytesView* fixed : {&start, &end})
        if (fixed->size() < 3 || std::ranges::any_of(*fixed, isDigit))
            *fixed = {};
    const BytesView first = candidate.values.front();
    const std::size_t fixed = std::min(first.size(), start.size() + end.size());
    const bool even = candidate.place.look == Token::Look::Id || candidate.place.look == Token::Look::RunOn;
    return Bytes(start) + "{version:" + (even ? std::to_string(first.size() - fixed) : "any") + '}' + Bytes(end);
}

/// The second way makes the v of v12 literal, so that a bare 12 is not caught.
std::vector<Bytes> versionWordings(const Candidate& candidate) {
    const std::size_t length = candidate.values.front().size();
    switch (candidate.place.look) {
    case Token::Look::Integer:
        if (candidate.place.length > 0)
            return {"{version:int}", "{version:hex" + std::to_string(length) + '}'};
        return {"{version:int}"};
    case Token::Look::Hex:
        if (everyValue(candidate, [&](BytesView value) { return value.size() == length; }))
            return {"{version:hex" + std::to_string(length) + '}'};
        return {"{version:hex}"};
    case Token::Look::Numbered:
    case Token::Look::Date: {
        const Bytes plain = "{version" + numberedShape(candidate) + '}';
        if (everyValue(candidate, [](BytesView value) { return value.starts_with('v'); }))
            return {plain, 'v' + plain};
        return {plain, "{version:semver}"};
    }
    default:
        return {textVersion(candidate)};
    }
}

/// The second way counts the fields in the gap, for a shape that would otherwise swallow some of them.
std::vector<Bytes> headWordings(const Candidate& candidate, const Outline& outline) {
    const Bytes lead(outline.lead);
    const Bytes closing(outline.closing);
    if (outline.gap == Outline::Gap::None)
        return {lead};
    if (outline.gap == Outline::Gap::Scope)
        return {lead + "{scope}" + closing};
    Bytes counted = lead;
    for (const char c : outline.gapOf(candidate.members.front()))
        if (closing.starts_with(c))
            counted += Bytes("{key}") + c;
    return {lead + "{key}" + closing, counted + "{key}" + closing};
}

/// The second way adds the next field, if all keys have the same. It comes second since a deploy may add other kinds.
std::vector<Bytes> tailWordings(const Candidate& candidate, const Outline& outline) {
    if (!outline.scopeOpening.empty())
        return {Bytes(outline.scopeOpening) + "{scope}" + Bytes(outline.scopeClosing) + "{key}"};
    const BytesView common = candidate.common(&Candidate::Member::tail, commonStart);
    const std::size_t marks = runOf(common, [](char c) { return !isAlphanumeric(c); });
    if (std::ranges::all_of(candidate.members, [&](const auto& member) { return member.tail() == common; }))
        return {Bytes(common)};
    if (candidate.place.look == Token::Look::RunOn)
        return {"{key}"};
    const BytesView rest = common.substr(marks);
    const std::size_t field = runOf(rest, [](char c) { return !endsAField(c); });
    const Bytes longer =
        Bytes(field < rest.size() ? common.substr(0, marks + field + 1) : wholeWords(common)) + "{key}";
    // Several marks in a row, as in "..SITE:", set off a part that is constant too. And a number alone is too common.
    if (common.starts_with("..") || (outline.lead.empty() && candidate.place.look == Token::Look::Integer))
        return {longer};
    const bool doubled = common.starts_with("}:") || common.starts_with("::");
    return {Bytes(common.substr(0, doubled ? 2 : 1)) + "{key}", longer};
}

/// The matcher has the last word: it must find the versions that the signs were read from, and few others.
std::optional<TriedLayout> fitOf(const Bytes& text, const Assessment& assessment, const SortedKeys& keys) {
    const auto layout = Layout::parse(text);
    if (!layout)
        return std::nullopt;
    const Candidate& candidate = *assessment.candidate;
    TriedLayout fit{.layout = *layout};
    std::size_t missed = 0;
    std::set<BytesView> strangeVersions;
    auto member = candidate.members.begin();
    for (const SampledKey* key : keysStartingWith(keys, assessment.outline.lead)) {
        const auto match = layout->match(key->name);
        if (member != candidate.members.end() && member->key == key) {
            // All that may be cut off a value is the fixed text that was moved out of the placeholder.
            const bool found = match && member->value().contains(match->version) &&
                               match->scope == assessment.outline.scopeOf(*member);
            const bool cutShort =
                found && candidate.place.look < Token::Look::Id && !member->value().ends_with(match->version);
            missed += found && !cutShort ? 0 : 1;
            ++member;
        } else if (match && !std::ranges::binary_search(candidate.values, match->version)) {
            fit.strangers.emplace_back(key->name);
            strangeVersions.insert(match->version);
        }
    }
    const std::size_t members = candidate.members.size();
    // No shape tells an id from a word of its length. Such a word shares no names with them, so nothing replaces it.
    const bool provenIds = candidate.place.look == Token::Look::Id && assessment.latest;
    const std::size_t tolerated = text.contains("{version:any}") ? members / 50 : members;
    if (missed > members / 100 || (fit.strangers.size() > tolerated && !provenIds) ||
        strangeVersions.size() > candidate.values.size() + 2)
        return std::nullopt;
    return fit;
}

} // namespace

std::optional<TriedLayout> narrowestLayout(const Assessment& assessment, const SortedKeys& keys) {
    const Candidate& candidate = *assessment.candidate;
    std::optional<TriedLayout> best;
    for (const Bytes& tail : tailWordings(candidate, assessment.outline))
        for (const Bytes& head : headWordings(candidate, assessment.outline))
            for (const Bytes& version : versionWordings(candidate)) {
                auto fit = fitOf(Bytes(head).append(version).append(tail), assessment, keys);
                if (fit && fit->strangers.empty())
                    return fit;
                if (fit && (!best || fit->strangers.size() < best->strangers.size()))
                    best = std::move(fit);
            }
    return best;
}

} // namespace tidemark
