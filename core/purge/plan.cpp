#include "core/purge/plan.h"

#include "core/text/format.h"
#include "core/text/tr.h"

#include <algorithm>

namespace tidemark {
namespace {

std::optional<QString> refusalOf(const Picture& picture, const Order& order) {
    const auto& doubt = picture.seen.evidence.doubt;
    if (doubt && (doubt->kind == Doubt::Kind::Ids || (order.kind == Order::Kind::Dead && !picture.generations.empty())))
        return Tr::tr("Nothing was deleted, because %1. %2").arg(doubt->cause, doubt->remedy);
    if (order.kind != Order::Kind::AllBut)
        return std::nullopt;
    for (const Bytes& version : order.versions)
        if (picture.find(version) == nullptr)
            return Tr::
                tr("Nothing was deleted, because %1 has no keys, so all but it would be everything. Versions seen: %2.")
                    .arg(printable(version),
                         picture.generations.empty() ? Tr::tr("none") : printableList(picture.versions()));
    return std::nullopt;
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
    const bool keptByRule = verdict.state == State::Current || verdict.state == State::Pinned;
    if (verdict.named || (order.kind == Order::Kind::AllBut && keptByRule))
        return verdict.reason;
    return std::nullopt;
}

Plan planPurge(const Picture& picture, const Order& order) {
    Plan plan{.refusal = refusalOf(picture, order)};
    for (const Generation& generation : picture.generations) {
        const auto reason = whySpare(order, generation.version, generation.verdict);
        if (reason || plan.refusal)
            plan.spared.push_back(
                {generation.version, generation.verdict.state, reason.value_or(generation.verdict.reason)});
        else
            plan.doomed.push_back(generation);
    }
    std::ranges::stable_sort(plan.doomed, std::greater(), [](const Generation& g) { return g.verdict.idle; });
    return plan;
}

} // namespace tidemark
