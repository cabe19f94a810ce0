#include "core/discovery/assessment.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/discovery/calendar.h"
#include "core/discovery/spelling.h"

#include <algorithm>

namespace tidemark {
namespace {

enum class Answer { No, Unknown, BySpelling, ByUse };

struct ScopeKeys {
    Candidate::Member example;
    std::vector<Sighting> sightings;
};

bool takeTurns(const Behaviour& use) {
    // Two sites under one prefix are side by side, yet each is seen to hand over.
    return use.related && use.successions > 0 &&
           (use.successions > 4 * use.sideBySide || use.handovers * 2 >= use.values.size());
}

Answer answerOnSeveral(Spelling spelling, const Behaviour& use, const Outline& outline) {
    constexpr std::size_t mostUnproven = 60;
    if (spelling == Spelling::Version) {
        if (outline.gap == Outline::Gap::Name && !use.namesRecur) // a revision number for each record
            return Answer::No;
        return use.successions > 0 ? Answer::ByUse : Answer::BySpelling;
    }
    if (use.fleeting)
        return Answer::No;
    const bool likely = spelling == Spelling::Likely;
    if (spelling == Spelling::Doubtful)
        return takeTurns(use) && use.namesRecur && use.handovers + 1 >= use.values.size() ? Answer::ByUse : Answer::No;
    if (takeTurns(use) && (use.namesRecur || use.handovers > 0 || (likely && use.successions > 1)))
        return Answer::ByUse;
    if (use.sideBySide > 0 || !use.related || !use.namesRecur || use.values.size() > mostUnproven)
        return Answer::No;
    return likely ? Answer::BySpelling : Answer::Unknown;
}

Answer answerOn(const Spelled& spelled, const Behaviour& use, const Outline& outline) {
    const Spelling spelling = spellingOf(spelled);
    if (use.values.size() == 1)
        return spelling >= Spelling::Likely && !namesPeriods(use.values) ? Answer::BySpelling : Answer::Unknown;
    const Answer answer = spelling == Spelling::Never ? Answer::No : answerOnSeveral(spelling, use, outline);
    if (answer == Answer::No)
        return answer;
    // A nightly build keeps time too, but says what it is or has a random name.
    const Token::Look look = spelled.place.look;
    const bool mayCountPeriods = spelling != Spelling::Version && look != Token::Look::Hex &&
                                 !isUuid(use.values.front()) && std::ranges::none_of(use.values, looksRandom);
    return namesPeriods(use.values) || (mayCountPeriods && keepsTime(use.stops)) ? Answer::No : answer;
}

/// Constant words are by far the commonest candidates, and only spelling could speak for them.
bool isConstantText(const Candidate& candidate) {
    return candidate.values.size() == 1 && candidate.place.look >= Token::Look::Id &&
           !looksRandom(candidate.values.front());
}

void addSigns(Assessment& assessment, BytesView scope, const Behaviour& use) {
    assessment.varies = assessment.varies || use.values.size() > 1;
    assessment.recurringNames += use.recurringNames;
    assessment.replacedKeys += use.replacedKeys;
    if (use.latest && (!assessment.latest || use.latest->secondsAgo < assessment.latest->secondsAgo)) {
        assessment.latest = use.latest;
        assessment.latestScope = scope;
    }
}

QString namesSentence(const Assessment& assessment) {
    if (assessment.recurringNames > 0)
        return Tr::tr("%1 sampled names recur under more than one value.")
            .arg(countText(static_cast<double>(assessment.recurringNames)));
    if (assessment.varies)
        return Tr::tr("Hardly any sampled names recur under more than one value.");
    return assessment.scopes > 1 ? Tr::tr("Each scope has one value so far.") : Tr::tr("There is one value so far.");
}

QString useSentence(const Assessment& assessment) {
    if (const auto& latest = assessment.latest) {
        const QString to = versionText(latest->to);
        const QString from = versionText(latest->from);
        const QString when = agoText(latest->secondsAgo);
        return assessment.latestScope.empty()
                   ? Tr::tr("%1 took over from %2, which was last used %3.").arg(to, from, when)
                   : Tr::tr("In %1, %2 took over from %3, which was last used %4.")
                         .arg(versionText(assessment.latestScope), to, from, when);
    }
    return assessment.varies && !assessment.candidate->members.front().key->idle
               ? Tr::tr("The server does not say when keys were used, so this goes by spelling.")
               : Tr::tr("No value was seen to take over from another, so this goes by spelling.");
}

} // namespace

QString Assessment::evidence(std::span<const BytesView> strangers) const {
    QString text = namesSentence(*this) + ' ' + useSentence(*this);
    constexpr std::size_t longestExample = 60;
    if (!strangers.empty())
        text += ' ' + Tr::tr("It also catches other keys, such as %1.")
                          .arg(printable(strangers.front().substr(0, longestExample)));
    const auto lasting = std::ranges::count_if(candidate->members, [](const auto& one) { return !one.key->expires; });
    if (lasting * 2 <= std::ssize(candidate->members))
        return text;
    return text + ' ' +
           (lasting == std::ssize(candidate->members)
                ? Tr::tr("These keys have no TTL, so they may be data and not cache.")
                : Tr::tr("Most of these keys have no TTL, so they may be data and not cache."));
}

std::optional<Assessment> assess(const Candidate& candidate, const SortedKeys& keys) {
    const auto outline = isConstantText(candidate) ? std::nullopt : outlineOf(candidate);
    if (!outline)
        return std::nullopt;
    std::map<BytesView, ScopeKeys> scopes;
    for (const Candidate::Member& member : candidate.members)
        scopes.try_emplace(outline->scopeOf(member), ScopeKeys{.example = member})
            .first->second.sightings.push_back(outline->sightingOf(member));
    // With no fixed text at all, a layout for each of a few applications is narrower.
    constexpr std::size_t manyApplications = 8;
    if (candidate.place.floating && outline->lead.empty() && outline->gap == Outline::Gap::Scope &&
        scopes.size() < manyApplications)
        return std::nullopt;

    Assessment assessment{.candidate = &candidate, .outline = *outline, .scopes = scopes.size()};
    const bool isTheRule = candidate.members.size() * 2 > keysStartingWith(keys, outline->lead).size() ||
                           (outline->lead.empty() && candidate.place.length > 0);
    std::map<Answer, std::size_t> answers;
    for (const auto& [scope, inScope] : scopes) {
        const Behaviour use = behaviourOf(inScope.sightings);
        const Answer answer = answerOn({.place = candidate.place,
                                        .example = inScope.example,
                                        .values = use.values,
                                        .isTheRule = isTheRule && outline->gap != Outline::Gap::Name},
                                       use, *outline);
        // A scope of which the sample has only a few keys says nothing by failing to show the same names twice.
        constexpr std::size_t enoughToObject = 30;
        const bool slight = inScope.sightings.size() < enoughToObject && !use.namesRecur;
        ++answers[answer == Answer::No && slight ? Answer::Unknown : answer];
        if (answer >= Answer::BySpelling)
            addSigns(assessment, scope, use);
    }
    // The layout catches every scope, so those that speak against it must be rare exceptions.
    const std::size_t inFavour = answers[Answer::ByUse] + answers[Answer::BySpelling];
    const bool enough = answers[Answer::ByUse] > 0 || inFavour >= answers[Answer::Unknown];
    return enough && inFavour > 8 * answers[Answer::No] ? std::optional(assessment) : std::nullopt;
}

} // namespace tidemark
