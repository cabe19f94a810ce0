#include "core/verdict/policy.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/verdict/mistyped_rules.h"

namespace tidemark {
namespace {

using Kind = Order::Kind;
using Reason = std::optional<QString>;

/// Whether the order relies on what the server says about use, and not on the person's word alone.
bool goesByUse(const Order& order) {
    return order.kind == Kind::Dead || (order.kind == Kind::AllBut && !order.vouched);
}

Reason refusalByDoubts(const Picture& picture, const Order& order) {
    Doubts doubts = picture.keyspace.evidence.doubts;
    std::erase_if(doubts, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::Fork; }); // which is waited for
    if (order.kind != Kind::Dead && !doubts.empty() && !doubts.has(Doubt::Kind::Ids) && picture.rules.keepPrevious > 0)
        return Tr::tr("Which generations are the previous ones cannot be told, because %1. Pin them by name instead "
                      "(--pin VERSION --keep-previous 0).")
            .arg(doubts.causes());
    std::erase_if(doubts, [&](const Doubt& doubt) {
        if (doubt.kind == Doubt::Kind::Unrecorded || doubt.kind == Doubt::Kind::Untrue)
            return order.kind != Kind::Dead || picture.generations.empty();
        return doubt.kind != Doubt::Kind::Ids && !goesByUse(order);
    });
    if (doubts.empty())
        return std::nullopt;
    return (doubts.has(Doubt::Kind::Gap) ? Tr::tr("The check is incomplete, because %1. %2")
                                         : Tr::tr("Nothing can be called dead, because %1. %2"))
        .arg(doubts.causes(), doubts.remedies());
}

/// A bare version may be that of several families, which need not be at the same deploy.
Reason ambiguityOf(const Picture& picture, const Bytes& name) {
    std::map<Family, Bytes> currents;
    std::vector<Bytes> choices;
    for (const Generation& generation : picture.generations)
        if (generation.id.version == name && currents.try_emplace(generation.id.family).second)
            choices.push_back(generation.id.fullName());
    for (const Generation& generation : picture.generations)
        if (generation.verdict.state == State::Current && currents.contains(generation.id.family))
            currents[generation.id.family] = generation.id.version;
    if (std::ranges::all_of(currents, [&](const auto& family) { return family.second == currents.begin()->second; }))
        return std::nullopt;
    return Tr::tr("Several families have %1, and they are not at the same version. Say which: %2.")
        .arg(printable(name), printableList(choices));
}

Reason refusalOf(const Picture& picture, const Order& order) {
    if (picture.rules.scheme != picture.keyspace.scheme)
        return Tr::tr("The layouts or keep rules have changed since the keys were checked.");
    if (picture.keyspace.evidence.pointers.size() < picture.rules.scheme.pointerKeys.size())
        return Tr::tr("The check is incomplete, because the pointer key's node does not answer for it.");
    if (Reason doubted = refusalByDoubts(picture, order))
        return doubted;
    for (const Bytes& name : order.names) {
        if (order.kind == Kind::AllBut && picture.named(name) == nullptr)
            return Tr::tr("%1 has no keys, so all but it would be everything. Versions seen: %2.")
                .arg(printable(name), picture.generations.empty() ? Tr::tr("none") : printableList(picture.versions()));
        if (Reason ambiguous = order.only ? std::nullopt : ambiguityOf(picture, name))
            return ambiguous;
    }
    return std::nullopt;
}

/// The guard of "all but": only a generation whose last use is clearly before the kept one's may go.
Reason mayBeTheDeployedOne(const Evidence& evidence, const Generation& generation, const Generation* kept) {
    const RecentUse& use = evidence.generations.at(generation.id).recent;
    if (use.latest() == never)
        return std::nullopt;
    const double keptUse = kept != nullptr ? evidence.generations.at(kept->id).recent.steady() : never;
    // A slow generation leaves long gaps while it is in full use, so its silence must outlast its last ten uses.
    const double margin = std::clamp(use.latest() - use.steady(), 2 * idleResolution, Rules().quietSeconds);
    if (std::max(use.latest(), evidence.trustedSince) + margin < (keptUse == never ? evidence.now : keptUse))
        return std::nullopt;
    return kept == nullptr ? Tr::tr("still in use")
                           : Tr::tr("not clearly used before %1; add --current %2 to remove it too")
                                 .arg(kept->name, printable(kept->id.version));
}

/// `kept` has the generation to keep of each family that "all but" touches.
Reason whySpare(const Picture& picture, const Order& order, const Generation& generation,
                const std::map<Family, const Generation*>& kept) {
    const Verdict& verdict = generation.verdict;
    if (order.kind == Kind::Dead && verdict.state == State::Live && verdict.witness)
        return Tr::tr("%1 was used %2; %3")
            .arg(printable(*verdict.witness), verdict.idle < 2 ? Tr::tr("just now") : agoText(verdict.idle.value_or(0)),
                 verdict.reason);
    if (verdict.kept || (order.kind == Kind::Dead && verdict.state != State::Dead && !verdict.awaitsFork))
        return verdict.reason;
    const auto keptHere = kept.find(generation.id.family);
    if (!mayConcern(order, generation.id, picture.rules))
        return keptHere != kept.end() && keptHere->second == &generation ? Tr::tr("the one to keep")
                                                                         : Tr::tr("not asked for");
    if (order.kind != Kind::AllBut)
        return std::nullopt;
    if (keptHere == kept.end() && !order.names.empty())
        return Tr::tr("its family has no %1").arg(printable(*order.names.begin()));
    return order.vouched ? std::nullopt
                         : mayBeTheDeployedOne(picture.keyspace.evidence, generation,
                                               keptHere == kept.end() ? nullptr : keptHere->second);
}

} // namespace

bool mayConcern(const Order& order, const GenerationId& id, const Rules& rules) {
    if (id.isAmong(rules.current) || id.isAmong(rules.pinned) || (order.only && !order.only->contains(id)))
        return false;
    return order.kind == Kind::Dead || id.isAmong(order.names) == (order.kind == Kind::Force);
}

Plan planPurge(const Picture& picture, const Order& order) {
    std::map<Family, const Generation*> kept;
    for (const Generation& generation : picture.generations)
        if (order.kind == Kind::AllBut && generation.id.isAmong(order.names))
            kept[generation.id.family] = &generation;
    Plan plan{.refusal = refusalOf(picture, order)};
    for (const Generation& generation : picture.generations) {
        if (const Reason reason = whySpare(picture, order, generation, kept))
            plan.spared.push_back({generation.id, generation.name, generation.verdict.state, *reason});
        else
            plan.doomed.push_back(generation);
    }
    if (!plan.refusal)
        plan.refusal = mistypedRule(picture, plan.doomed);
    for (const Generation& generation : plan.refusal ? std::exchange(plan.doomed, {}) : std::vector<Generation>())
        plan.spared.push_back({generation.id, generation.name, generation.verdict.state, generation.verdict.reason});
    if (!picture.rules.accepted)
        plan.hold = Plan::Hold::Acceptance;
    else if (picture.keyspace.evidence.doubts.has(Doubt::Kind::Fork) &&
             (goesByUse(order) || picture.rules.keepPrevious > 0))
        plan.hold = Plan::Hold::EndOfFork;
    std::ranges::stable_sort(plan.doomed, std::greater(), [](const Generation& g) { return g.verdict.idle; });
    return plan;
}

} // namespace tidemark
