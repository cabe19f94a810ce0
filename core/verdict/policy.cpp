#include "core/verdict/policy.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/verdict/mistyped_rules.h"

#include <algorithm>

namespace tidemark {
namespace {

std::optional<QString> refusalOf(const Picture& picture, const Order& order) {
    const auto& doubt = picture.keyspace.evidence.doubt;
    if (!picture.rules.scheme.currentKey.empty() && !picture.keyspace.evidence.pointer)
        return Tr::tr(
            "Nothing was deleted: the check is incomplete, because the pointer key's node does not answer for it.");
    if (picture.server.gap && order.kind == Order::Kind::Dead)
        return Tr::tr("Nothing was deleted: the check is incomplete, because %1. Run it again when every node is up "
                      "and settled.")
            .arg(*picture.server.gap);
    if (picture.keyspace.evidence.catchesIds() ||
        (doubt && order.kind == Order::Kind::Dead && !picture.generations.empty()))
        return Tr::tr("Nothing was deleted, because %1. %2").arg(doubt->cause, doubt->remedy);
    if (doubt && order.kind != Order::Kind::Dead && picture.rules.keepPrevious > 0)
        return Tr::tr("Nothing was deleted: which generations are the previous ones cannot be told, because %1. Pin "
                      "them by name instead (--pin VERSION --keep-previous 0).")
            .arg(doubt->cause);
    if (order.kind != Order::Kind::AllBut)
        return std::nullopt;
    if (const auto missing = picture.withoutKeys(order.versions); !missing.empty())
        return Tr::tr(
                   "Nothing was deleted, because %1 has no keys, so all but it would be everything. Versions seen: %2.")
            .arg(printable(missing.front()),
                 picture.generations.empty() ? Tr::tr("none") : printableList(picture.versions()));
    return std::nullopt;
}

/// Unless the one to keep is named as current, anything used more recently than it may be the deployed one.
std::optional<QString> outranksTheKept(const Picture& picture, const Order& order, const Verdict& verdict) {
    if (order.kind != Order::Kind::AllBut || order.versions.empty())
        return std::nullopt;
    const Generation* kept = picture.find(*order.versions.begin());
    if (kept == nullptr || (kept->verdict.named && kept->verdict.state == State::Current) || !verdict.steadyUse ||
        *verdict.steadyUse < kept->verdict.steadyUse.value_or(never) + 2 * idleResolution)
        return std::nullopt;
    return Tr::tr("used more recently than %1; name that as current to remove this too").arg(printable(kept->version));
}

} // namespace

bool Order::concerns(const Bytes& version) const {
    if (kind == Kind::AllBut)
        return !versions.empty() && !versions.contains(version);
    return versions.contains(version) || (kind == Kind::Dead && versions.empty());
}

double Plan::keys() const {
    double keys = 0;
    for (const Generation& generation : doomed)
        keys += generation.measure.keys.value;
    return keys;
}

std::optional<double> Plan::bytes() const {
    double bytes = 0;
    for (const Generation& generation : doomed) {
        if (!generation.measure.bytes)
            return std::nullopt;
        bytes += generation.footprint;
    }
    return bytes;
}

std::optional<QString> whySpare(const Order& order, const Bytes& version, const Verdict& verdict) {
    if (order.kind == Order::Kind::Dead && verdict.state != State::Dead) {
        if (verdict.state == State::Live && verdict.witness)
            return Tr::tr("%1 was used %2; %3")
                .arg(printable(*verdict.witness),
                     verdict.idle < 2 ? Tr::tr("just now") : agoText(verdict.idle.value_or(0)), verdict.reason);
        return verdict.reason;
    }
    if (!order.concerns(version))
        return order.kind == Order::Kind::AllBut ? Tr::tr("the one to keep") : Tr::tr("not asked for");
    if (verdict.named || verdict.state == State::Pinned ||
        (order.kind == Order::Kind::AllBut && verdict.state == State::Current))
        return verdict.reason;
    return std::nullopt;
}

Plan planPurge(const Picture& picture, const Order& order) {
    Plan plan{.refusal = refusalOf(picture, order)};
    for (const Generation& generation : picture.generations) {
        auto reason = whySpare(order, generation.version, generation.verdict);
        reason = reason ? reason : outranksTheKept(picture, order, generation.verdict);
        if (reason || plan.refusal)
            plan.spared.push_back(
                {generation.version, generation.verdict.state, reason.value_or(generation.verdict.reason)});
        else
            plan.doomed.push_back(generation);
    }
    if (const auto mistake = mistypedRule(picture, plan.doomed))
        return {.spared = plan.spared, .refusal = mistake};
    std::ranges::stable_sort(plan.doomed, std::greater(), [](const Generation& g) { return g.verdict.idle; });
    return plan;
}

} // namespace tidemark
