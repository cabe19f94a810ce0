#include "core/verdict/policy.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/keep.h"
#include "core/verdict/mistyped_rules.h"

namespace tidemark {
namespace {

using Kind = Order::Kind;
using Reason = std::optional<QString>;

bool voidsEveryOrder(const Doubt& doubt) {
    return doubt.kind == Doubt::Kind::Ids || doubt.kind == Doubt::Kind::Traits;
}

Reason refusalByDoubts(const Picture& picture, const Order& order) {
    Doubts doubts = picture.keyspace.evidence.doubts;
    std::erase_if(doubts, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::Fork; }); // which is waited for
    if (order.kind == Kind::Sweep && !doubts.empty())
        return Tr::tr("No key is known to be unused, because %1.").arg(doubts.causes()) +
               (doubts.has(Doubt::Kind::Unrecorded) || doubts.has(Doubt::Kind::Untrue) ? QString()
                                                                                       : ' ' + doubts.remedies());
    if (order.kind != Kind::Dead && !doubts.empty() && !voidsEveryOrder(*doubts.begin()) &&
        picture.rules.keepPrevious > 0)
        return Tr::tr("Which generations are the previous ones cannot be told, because %1. Pin them by name instead "
                      "(--pin VERSION --keep-previous 0).")
            .arg(doubts.causes());
    std::erase_if(doubts, [&](const Doubt& doubt) {
        if (doubt.kind == Doubt::Kind::Unrecorded || doubt.kind == Doubt::Kind::Untrue)
            return order.kind != Kind::Dead || picture.generations.empty();
        return !voidsEveryOrder(doubt) && !goesByUse(order, picture.rules);
    });
    if (doubts.empty())
        return std::nullopt;
    return (doubts.has(Doubt::Kind::Gap) ? Tr::tr("The check is incomplete, because %1. %2")
                                         : Tr::tr("No key is known to be safe to delete, because %1. %2"))
        .arg(doubts.causes(), doubts.remedies());
}

/// A bare version may be that of several families, which need not be at the same deploy.
Reason ambiguityOf(const Picture& picture, const Bytes& name, Kind kind) {
    std::map<std::size_t, Bytes> currents;
    std::vector<Bytes> choices;
    std::set<bool> inUse;
    for (const Generation& generation : picture.generations) {
        if (generation.id.version == name && currents.try_emplace(generation.family).second) {
            choices.push_back(generation.familyName + '=' + name);
            inUse.insert(kind == Kind::Force && generation.verdict.isInUse());
        }
    }
    for (const Generation& generation : picture.generations)
        if (generation.verdict.state == State::Current && currents.contains(generation.family))
            currents[generation.family] = generation.id.version;
    if (inUse.size() <= 1 &&
        std::ranges::all_of(currents, [&](const auto& family) { return family.second == currents.begin()->second; }))
        return std::nullopt;
    std::ranges::sort(choices);
    return Tr::tr("Several families have %1, and they are not at the same version. Say which: %2.")
        .arg(printable(name), printableList(choices));
}

/// One that is a stray has only its layout and scope to go by.
bool sharesFamilyWith(const Generation& kept, const Generation& other) {
    return kept.isStray ? kept.id.family == other.id.family : kept.family == other.family;
}

/// Under LFU, one that nothing has used of late cannot be the deployed one while another is warm.
Reason coldBesideAWarmOne(const Picture& picture, const Generation& kept) {
    for (const Generation& other : picture.generations)
        if (kept.verdict.warm == false && other.verdict.warm == true && sharesFamilyWith(kept, other))
            return Tr::tr("%1 is cold and %2 is warm, so %1 does not look deployed. If it is, add --current %3.")
                .arg(kept.name, other.name, printable(kept.id.version));
    return std::nullopt;
}

Reason refusalOf(const Picture& picture, const Order& order) {
    if (picture.rules.scheme != picture.keyspace.scheme)
        return Tr::tr("The layouts or keep rules have changed since the keys were checked.");
    if (order.kind == Kind::Sweep && picture.rules.keepPrevious > 0 && picture.generations.empty() &&
        !picture.rules.accepted)
        return Tr::tr("With no layout, the previous generations cannot be told. Give --layout, or pin them by name.");
    if (order.kind == Kind::Sweep && order.sweep.unusedFor < Sweep::shortest)
        return Tr::tr("A sweep takes only keys that have gone unused for an hour or more.");
    if (picture.keyspace.evidence.pointers.size() < picture.rules.scheme.pointerKeys.size())
        return Tr::tr("The check is incomplete, because the pointer key's node does not answer for it.");
    if (Reason doubted = refusalByDoubts(picture, order))
        return doubted;
    for (const Bytes& name : order.names) {
        if (order.kind == Kind::AllBut && picture.named(name) == nullptr)
            return Tr::tr("%1 has no keys, so all but it would be everything. Versions seen: %2.")
                .arg(printable(name), picture.generations.empty() ? Tr::tr("none") : printableList(picture.versions()));
        if (Reason ambiguous = order.only ? std::nullopt : ambiguityOf(picture, name, order.kind))
            return ambiguous;
    }
    for (const Generation& generation : picture.generations)
        if (order.kind == Kind::AllBut && !order.vouched && generation.isAmong(order.names))
            if (Reason cold = coldBesideAWarmOne(picture, generation))
                return cold;
    return std::nullopt;
}

/// The guard of "all but": a sign that this generation, and not the kept one, is the one in use. A tie spares.
Reason signOfUse(const Picture& picture, const Generation& generation, const Generation* kept) {
    const Evidence& evidence = picture.keyspace.evidence;
    const Usage& usage = evidence.generations.at(generation.id);
    const RecentUse& use = usage.recent;
    if (usage.stirs)
        return Tr::tr("it is growing or being read");
    if (use.latest() == never) {
        // A counter that is high hardly rises, however much its key is read.
        constexpr std::int64_t hot = 20;
        if (usage.hottest >= hot || (kept != nullptr && usage.hottest > evidence.generations.at(kept->id).hottest + 2))
            return Tr::tr("its LFU counters are high");
        const bool later = kept != nullptr && kept->measure.lastExpiry &&
                           generation.measure.lastExpiry > *kept->measure.lastExpiry + idleResolution;
        return later ? Reason(Tr::tr("it has later TTLs than %1").arg(kept->name)) : std::nullopt;
    }
    const Usage* deployed = kept != nullptr ? &evidence.generations.at(kept->id) : nullptr;
    const double keptUse = deployed != nullptr ? deployed->recent.steady() : never;
    const double quiet = picture.rules.quietSeconds + idleResolution;
    // A slow generation leaves long gaps while it is in full use, so its silence must outlast its last ten uses.
    const double margin = std::clamp(use.latest() - use.steady(), std::clamp(quiet, 2.0, 10.0), Rules().quietSeconds);
    const double silent = std::max(use.latest(), evidence.trustedSince) + margin;
    if (silent >= (keptUse == never ? evidence.now : keptUse))
        return kept == nullptr ? Tr::tr("it is still in use")
                               : Tr::tr("its last use is not clearly before that of %1").arg(kept->name);
    if (keptUse == never)
        return std::nullopt;
    if (evidence.mayHideRollback(deployed->recent.latest(), quiet))
        return Tr::tr("a background save may have hidden its reads");
    // A health check or a look at a few keys is not a site at work.
    const std::vector<double> uses = deployed->uses.moments();
    if (generation.verdict.isInUse() && uses.end() - std::ranges::upper_bound(uses, use.latest() + idleResolution) <
                                            std::min<std::ptrdiff_t>(20, std::ssize(uses)))
        return Tr::tr("%1 has used only a few keys since its last use").arg(kept->name);
    return std::nullopt;
}

/// The keys of the largest generation, for each family that has some with no answer.
std::map<Family, double> largestWhereKeysWait(const std::vector<Generation>& generations) {
    std::map<Family, double> largest;
    for (const Generation& generation : generations)
        if (generation.unanswered.keys.value > 0)
            largest.try_emplace(generation.id.family);
    for (const Generation& generation : generations)
        if (const auto family = largest.find(generation.id.family); family != largest.end())
            family->second = std::max(family->second, generation.measure.keys.value);
    return largest;
}

/// A few keys that an earlier purge left behind are not worth failing every later one for.
bool isMostlyHeldBack(const Generation& generation, const std::map<Family, double>& largest) {
    constexpr double few = 10;
    const double waiting = generation.unanswered.keys.value;
    return waiting * 2 > generation.measure.keys.value &&
           (waiting >= few || waiting * few > largest.at(generation.id.family));
}

/// `deployed` is the one that "all but" keeps in this generation's family.
Reason whySpare(const Picture& picture, const Order& order, const Generation& generation, const Generation* deployed) {
    const Generation* whole = order.kind == Kind::Sweep ? picture.find(generation.id) : nullptr;
    const Verdict& verdict = (whole != nullptr ? *whole : generation).verdict;
    if (order.kind == Kind::Dead && verdict.state == State::Live && verdict.witness)
        return Tr::tr("%1 was used %2; %3")
            .arg(printable(*verdict.witness), verdict.idle < 2 ? Tr::tr("just now") : agoText(verdict.idle.value_or(0)),
                 verdict.reason);
    if (verdict.kept || (order.kind == Kind::Dead && verdict.state != State::Dead && !verdict.awaitsFork))
        return verdict.reason;
    if (order.kind == Kind::AllBut && generation.isAmong(order.names))
        return Tr::tr("the one to keep");
    if ((order.only && !order.only->contains(generation.id)) ||
        (order.kind == Kind::Force && !generation.isAmong(order.names)))
        return Tr::tr("not asked for");
    if (order.kind != Kind::AllBut)
        return std::nullopt;
    if (deployed == nullptr && !order.names.empty())
        return Tr::tr("its family has no %1").arg(printable(*order.names.begin()));
    const Reason sign = order.vouched ? std::nullopt : signOfUse(picture, generation, deployed);
    return sign && deployed != nullptr
               ? Tr::tr("%1; add --current %2 only if you know that nothing uses %3")
                     .arg(*sign, printable(deployed->id.version), versionText(generation.id.version))
               : sign;
}

/// As a whole word, and without the family that a person may have put before it.
bool holdsVersion(BytesView key, BytesView name) {
    const BytesView version = name.substr(name.rfind('=') + 1);
    for (std::size_t at = key.find(version); !version.empty() && at != BytesView::npos; at = key.find(version, at + 1))
        if (const std::size_t end = at + version.size();
            (at == 0 || !isAlphanumeric(key[at - 1])) && (end == key.size() || !isAlphanumeric(key[end])))
            return true;
    return false;
}

bool isProtectedFromSweeps(BytesView key, const Rules& rules, const Evidence& evidence) {
    // A sweep needs no layout, so a version that is named protects wherever in a key it stands.
    const auto holds = [key](const Bytes& name) { return holdsVersion(key, name); };
    return rules.scheme.keeps(key) || std::ranges::any_of(rules.pinned, holds) ||
           std::ranges::any_of(rules.current, holds) ||
           std::ranges::any_of(evidence.pointers, [&](const auto& pointer) { return holds(pointer.second); });
}

QString whyNoKeyGoes(const Generation& generation) {
    return generation.unanswered.keys.value > 0 ? Tr::tr("its keys have no TTL") : Tr::tr("its keys are not cache");
}

} // namespace

KeyFate fateOf(const KeyTraits& key, const Family& family, const Rules& rules) {
    // Streams, and lists that never expire, are work in progress. A shared integer's own use cannot be seen.
    if (key.type == "stream" || (key.type == "list" && !key.expires) || key.isShared)
        return KeyFate::Kept;
    if (key.expires) // its owner has already agreed to lose it
        return KeyFate::Cache;
    if (key.isData || rules.dataWithoutTtl.contains(family.layout))
        return KeyFate::Data;
    return rules.cacheWithoutTtl.contains(family.layout) ? KeyFate::Cache : KeyFate::Unanswered;
}

KeyFate fateUnder(const Order& order, const ProbedKey& key, const Family& family, const Rules& rules,
                  const Evidence& evidence) {
    const KeyFate fate = key.traits ? fateOf(*key.traits, family, rules) : KeyFate::Kept;
    if (order.kind != Kind::Sweep || fate == KeyFate::Kept || fate == KeyFate::Data)
        return fate;
    if (!isChosenBy(order.sweep, key.name) || isProtectedFromSweeps(key.name, rules, evidence))
        return KeyFate::Kept;
    const double silence = std::min(evidence.now, order.sweep.asOf.value_or(evidence.now)) -
                           std::max(key.usedAt, evidence.trustedSince) - evidence.forkSeconds;
    if (key.usedAt == never || silence < order.sweep.unusedFor + idleResolution)
        return KeyFate::InUse;
    return order.sweep.withoutTtl ? KeyFate::Cache : fate;
}

bool isChosenBy(const Sweep& sweep, BytesView key) {
    return globMatches(sweep.glob, key) &&
           std::ranges::none_of(sweep.except, [key](const Bytes& glob) { return globMatches(glob, key); });
}

bool goesByUse(const Order& order, const Rules& rules) {
    return order.kind == Kind::Dead || order.kind == Kind::Sweep || (order.kind == Kind::AllBut && !order.vouched) ||
           rules.keepPrevious > 0;
}

bool mayConcern(const Order& order, const GenerationId& id, const Rules& rules) {
    if (order.kind == Kind::Sweep || id.isAmong(rules.current) || id.isAmong(rules.pinned) ||
        (order.only && !order.only->contains(id)))
        return false;
    if (order.kind != Kind::Force)
        return order.kind == Kind::Dead || !id.isAmong(order.names);
    // Which family it is in is not known until every name has been seen.
    return std::ranges::any_of(
        order.names, [&](const Bytes& name) { return name == id.version || name.ends_with('=' + id.version); });
}

Plan planPurge(const Picture& picture, const Order& order, Doomed doomed) {
    std::map<Family, const Generation*> kept; // a version occurs once under a layout and scope
    const std::vector<Generation>& candidates =
        order.kind == Kind::Sweep ? picture.keyspace.swept : picture.generations;
    for (const Generation& generation : candidates) {
        if (order.kind == Kind::AllBut && generation.isAmong(order.names))
            kept[generation.id.family] = &generation;
    }
    const std::map<Family, double> largest = largestWhereKeysWait(candidates);
    Plan plan{.refusal = refusalOf(picture, order), .madeAt = picture.keyspace.evidence.now};
    const auto spare = [&](const Generation& generation, const QString& reason) {
        plan.spared.push_back(
            {generation.id, generation.name, generation.familyName, generation.verdict.state, reason});
    };
    std::vector<const Generation*> chosen;
    for (const Generation& generation : candidates) {
        const auto deployed = kept.find(generation.id.family);
        if (const Reason reason = whySpare(
                picture, order, generation,
                deployed != kept.end() && sharesFamilyWith(*deployed->second, generation) ? deployed->second : nullptr))
            spare(generation, *reason);
        else
            chosen.push_back(&generation);
    }
    plan.refusal = plan.refusal ? plan.refusal : mistypedRule(picture, chosen);
    std::ranges::stable_sort(chosen, std::greater(), [](const Generation* g) { return g->verdict.idle; });
    plan.doomed.reserve(doomed == Doomed::Listed ? chosen.size() : 0);
    for (const Generation* generation : chosen) {
        if (plan.refusal) {
            spare(*generation, generation->verdict.reason);
            continue;
        }
        plan.unansweredKeys += generation->unanswered.keys.value;
        if (isMostlyHeldBack(*generation, largest))
            plan.heldBack.push_back(*generation);
        if (generation->removable.keys.value < 1)
            spare(*generation, whyNoKeyGoes(*generation));
        else if (doomed == Doomed::Listed)
            plan.doomed.push_back(*generation);
    }
    if (!picture.rules.accepted && order.kind != Kind::Sweep)
        plan.hold = Plan::Hold::Acceptance;
    else if (picture.keyspace.evidence.doubts.has(Doubt::Kind::Fork) && goesByUse(order, picture.rules))
        plan.hold = Plan::Hold::EndOfFork;
    return plan;
}

} // namespace tidemark
