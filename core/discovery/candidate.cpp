#include "core/discovery/candidate.h"

#include <algorithm>

namespace tidemark {
namespace {

using Look = Token::Look;

constexpr std::size_t fewestKeys = 8;
constexpr std::size_t fewestKeysPerValue = 4;
constexpr std::size_t longestHead = 100;

BytesView commonStart(BytesView a, BytesView b) {
    return a.substr(0, static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin()));
}

BytesView commonStart(const std::vector<Candidate::Member>& members, BytesView (Candidate::Member::*part)() const) {
    BytesView common = (members.front().*part)();
    for (const Candidate::Member& member : members)
        common = commonStart(common, (member.*part)());
    return common;
}

Candidate::Place placeOf(BytesView name, const Token& token) {
    const std::size_t length = token.end - token.start;
    const std::size_t hexLength = length >= 7 && length <= 12 ? 7 : length; // abbreviated hashes vary in length
    return {.head = name.substr(0, token.start),
            .before = token.start == 0 ? BytesView() : name.substr(token.start - 1, 1),
            .after = token.look == Look::Opaque ? BytesView() : name.substr(token.end, 1),
            .look = token.look,
            .hexLength = token.look == Look::Hex ? hexLength : 0};
}

/// A build id may have no separator after it. It ends where keys that start alike begin to differ.
void trimOpaque(std::vector<Candidate::Member>& members) {
    constexpr std::size_t telling = 12;
    std::map<BytesView, BytesView> common;
    for (const Candidate::Member& member : members) {
        BytesView& shared = common.try_emplace(member.value().substr(0, telling), member.value()).first->second;
        shared = commonStart(shared, member.value());
    }
    const std::size_t length =
        std::ranges::min_element(common, {}, [](const auto& entry) { return entry.second.size(); })->second.size();
    for (Candidate::Member& member : members)
        member.token.end = member.token.start + length;
}

/// Few values with many keys each. Ids have many values, and a sample keeps meeting new ones.
bool hasFewValues(const Candidate& candidate) {
    const auto once = static_cast<std::size_t>(
        std::ranges::count(candidate.values, 1, [](const auto& entry) { return entry.second; }));
    return candidate.members.size() >= candidate.values.size() * fewestKeysPerValue &&
           once * 10 <= candidate.members.size();
}

Bytes shapeOf(const Candidate& candidate, BytesView following) {
    const auto all = [&](const auto& test) {
        return std::ranges::all_of(candidate.values, [&](const auto& entry) { return test(entry.first); });
    };
    const std::size_t length = candidate.values.begin()->first.size();
    switch (candidate.place.look) {
    case Look::Integer:
        return ":int";
    case Look::Opaque:
        return ':' + std::to_string(length);
    case Look::Hex:
        return all([&](BytesView value) { return value.size() == length; }) ? ":hex" + std::to_string(length) : ":hex";
    default:
        // Before one of these marks, the shortest plain version would be only the first number.
        const bool ambiguous = following == "-" || following == "." || following == "_";
        if (ambiguous && candidate.place.look == Look::Date)
            return ':' + std::to_string(length);
        const auto semver = Shape::named("semver").value();
        const bool usual = all([](BytesView value) { return Shape().accepts(value); });
        return (ambiguous || !usual) && all([&](BytesView value) { return semver.accepts(value); }) ? ":semver" : "";
    }
}

/// The marks after the version. Several in a row, as in "..SITE:", set off a part that is constant too.
BytesView literalAfter(const Candidate& candidate) {
    const BytesView common = commonStart(candidate.members, &Candidate::Member::tail);
    if (candidate.place.look == Look::Opaque)
        return {};
    if (common.starts_with("}:") || common.starts_with("::"))
        return common.substr(0, 2);
    if (common.starts_with("..") && common.find(':') != BytesView::npos)
        return common.substr(0, common.find(':') + 1);
    return candidate.place.after;
}

} // namespace

Result<Layout> Candidate::layout(bool strictly) const {
    Bytes text(place.head);
    if (place.floating) {
        BytesView common = commonStart(members, &Member::head);
        while (common.size() > place.head.size() && isAlphanumeric(common.back()))
            common.remove_suffix(1);
        const bool nothingVaries =
            std::ranges::any_of(members, [&](const Member& member) { return member.head().size() == common.size(); });
        text = Bytes(nothingVaries ? place.head : common) + "{key}" + Bytes(place.before);
    }
    const BytesView following = literalAfter(*this);
    if (strictly && std::ranges::all_of(values, [](const auto& entry) { return entry.first.starts_with('v'); }))
        text += 'v';
    text += "{version" + shapeOf(*this, following) + '}' + Bytes(following);
    return Layout::parse(place.after.empty() && place.look != Look::Opaque ? text : text + "{key}");
}

std::vector<Candidate> candidatesIn(KeySample sample) {
    std::map<Candidate::Place, std::vector<Candidate::Member>> places;
    for (const SampledKey& key : sample) {
        const BytesView name = key.name;
        const std::size_t firstWord =
            static_cast<std::size_t>(std::ranges::find_if_not(name, isAlphanumeric) - name.begin()) + 1;
        for (const Token& token : tokensOf(name)) {
            Candidate::Place place = placeOf(name, token);
            if (token.start <= longestHead)
                places[place].push_back({&key, token});
            if (token.start > firstWord && (token.look == Look::Numbered || place.hexLength >= 7)) {
                place.head = name.substr(0, firstWord);
                place.floating = true;
                places[place].push_back({&key, token});
            }
        }
    }
    std::vector<Candidate> candidates;
    for (auto& [place, members] : places) {
        if (members.size() < fewestKeys)
            continue;
        if (place.look == Look::Opaque)
            trimOpaque(members);
        Candidate candidate{.place = place, .members = std::move(members)};
        for (const Candidate::Member& member : candidate.members)
            ++candidate.values[member.value()];
        if (hasFewValues(candidate))
            candidates.push_back(std::move(candidate));
    }
    return candidates;
}

} // namespace tidemark
