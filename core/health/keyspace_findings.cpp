#include "core/health/keyspace_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/keep.h"
#include "core/model/wording.h"

#include <algorithm>
#include <ranges>

namespace tidemark {
namespace {

constexpr double noteworthyShare = 0.1;
constexpr double noteworthyBytes = 8 << 20;

QString placeText(const Bytes& name, int database, const Inventory& inventory) {
    return inventory.spansDatabases() ? Tr::tr("%1 in database %2").arg(printable(name), QString::number(database))
                                      : printable(name);
}

/// Generations have findings of their own.
double unversioned(const PatternLoad& load, double bytes) {
    return load.versionedShare > 0.5 ? 0 : bytes;
}

struct Culprits {
    double bytes = 0;
    double withoutTtl = 0;
    double overAMonth = 0;
    const PatternLoad* main = nullptr;
};

Culprits culpritsIn(const Inventory& inventory, double (*bytesOf)(const PatternLoad&)) {
    Culprits found;
    for (const PatternLoad& load : inventory.patterns) {
        const double bytes = unversioned(load, bytesOf(load));
        found.bytes += bytes;
        found.withoutTtl += bytes * load.shareWithoutTtl();
        found.overAMonth += unversioned(load, load.byAge[static_cast<std::size_t>(Age::Longer)]);
        found.main = bytes > 0 && (found.main == nullptr || bytes > bytesOf(*found.main)) ? &load : found.main;
    }
    return found;
}

std::optional<Finding> longUnused(const Inventory& inventory, const Picture& picture, double used) {
    constexpr double week = 7 * 86400;
    constexpr double month = 30 * 86400;
    const Culprits found = culpritsIn(inventory, [](const PatternLoad& load) { return load.longUnusedBytes(); });
    if (found.bytes < std::max(noteworthyBytes, used * noteworthyShare) || !inventory.doubt.isEmpty())
        return std::nullopt;
    const PatternLoad& main = *found.main;
    const bool older = found.overAMonth > found.bytes * 0.9;
    const QString name = placeText(main.pattern, main.database, inventory);
    const bool presses = picture.memory.isAlarming() ||
                         (picture.generations.empty() && !picture.rules.accepted && found.bytes > used / 2);
    Finding finding{.id = "long_unused",
                    .severity = presses ? Severity::Warning : Severity::Info,
                    .title =
                        (found.withoutTtl > found.bytes * 0.9
                             ? Tr::tr("%4%1 of %2 has not been used for over %3, and never expires.")
                             : Tr::tr("%4%1 of %2 has not been used for over %3."))
                            .arg(sizeText(older ? found.overAMonth : found.bytes), sizeText(used),
                                 durationText(older ? month : week), inventory.walked ? QString() : Tr::tr("About ")),
                    .detail = main.idle && main.idle->seconds > week
                                  ? Tr::tr("The largest part is %1 (%2), last used %3.")
                                        .arg(name, sizeText(main.longUnusedBytes()), main.idle->text())
                                  : Tr::tr("The largest part is %2 of %1.").arg(name, sizeText(main.longUnusedBytes())),
                    .remedy = Remedy::OpenKeyspace,
                    .cause = Finding::Cause::Keyspace};
    if (picture.rules.scheme.keeps(main.pattern))
        return finding;
    finding.detail += ' ' + Tr::tr("If it is only cache, a sweep removes it.");
    finding.remedy = Remedy::Sweep;
    finding.order = sweepOf({main}, inventory);
    finding.order.sweep.unusedFor = older ? month : week;
    return finding;
}

std::optional<Finding> neverExpires(const Inventory& inventory, double used, bool toldAlready) {
    const Culprits found = culpritsIn(inventory, [](const PatternLoad& load) {
        return load.shareWithoutTtl() > 0.9 && load.largestKey < load.byteCount() / 2 ? load.byteCount() : 0;
    });
    if (found.bytes < std::max(noteworthyBytes, used * noteworthyShare))
        return std::nullopt;
    return Finding{.id = "never_expires",
                   .title =
                       Tr::tr("Patterns with no TTL hold %1, led by %2.")
                           .arg(sizeText(found.bytes), placeText(found.main->pattern, found.main->database, inventory)),
                   .detail = Tr::tr("They can only grow. If they are cache, give each write a TTL."),
                   .remedy = Remedy::OpenKeyspace,
                   .cause = toldAlready ? Finding::Cause::Keyspace : Finding::Cause::Own};
}

std::optional<Finding> hugeKey(const Inventory& inventory, double used) {
    if (inventory.largest.empty() || !isHuge(inventory.largest.front().bytes.value, used))
        return std::nullopt;
    const LargeKey& key = inventory.largest.front();
    return Finding{.id = "large_key",
                   .title = Tr::tr("One key, %1, holds %2.")
                                .arg(placeText(key.name, key.database, inventory), byteCountText(key.bytes)),
                   .detail =
                       Tr::tr("That is %1 of used memory, in one %2. Check that whatever adds to it also trims it.")
                           .arg(percentText(key.bytes.value / used), printable(key.type)),
                   .remedy = Remedy::OpenKeyspace};
}

/// Those that were connected before the generation stopped, and have been active since its stragglers were used.
QString suspectsText(const Picture& picture, const Generation& held) {
    constexpr double slack = 60;
    std::map<Bytes, int> connections;
    for (const Client& client : picture.server.clients ? std::span(*picture.server.clients) : std::span<const Client>())
        if (client.database == held.id.family.database && client.age > held.verdict.stragglers->restIdle &&
            client.idle <= held.verdict.idle.value_or(0) + slack)
            ++connections[client.name.empty() ? client.host : client.name + " at " + client.host];
    if (connections.empty())
        return Tr::tr("Look for an old instance, a cron job or a health check.");
    auto names = connections | std::views::keys | std::ranges::to<std::vector<Bytes>>();
    return Tr::tr("As a guess, look at the clients that have been connected since before that deploy: %1.")
        .arg(printableList(names, 4));
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is as deep as a pattern has words
void collectLeaves(const PatternTree& tree, std::set<BytesView>& leaves) {
    if (tree.branches.empty())
        leaves.insert(tree.load.pattern);
    for (const PatternTree& branch : tree.branches)
        collectLeaves(branch, leaves);
}

} // namespace

std::vector<Finding> keyspaceFindingsOf(const Inventory& inventory, const Picture& picture) {
    const double used = picture.memory.used ? static_cast<double>(*picture.memory.used) : inventory.total().byteCount();
    const auto unused = longUnused(inventory, picture, used);
    std::vector<Finding> findings;
    for (const auto& finding : {unused, hugeKey(inventory, used), neverExpires(inventory, used, unused.has_value())})
        if (finding)
            findings.push_back(*finding);
    return findings;
}

bool isAboutKeyspace(const Finding& finding) {
    return std::ranges::count(std::array<BytesView, 3>{"long_unused", "never_expires", "large_key"}, finding.id) > 0;
}

std::optional<Finding> heldByFewKeys(const Picture& picture) {
    const Generation* held = picture.heldByStragglers();
    if (held == nullptr)
        return std::nullopt;
    const Stragglers& few = *held->verdict.stragglers;
    const Family& family = held->id.family;
    Finding finding{.id = "held_by_few_keys",
                    .severity = Severity::Warning,
                    .title = Tr::tr("%1 (%2) was replaced %3, but is kept alive by %4.")
                                 .arg(held->name,
                                      held->measure.bytes ? sizeText(held->measure.byteCount())
                                                          : keysText(held->measure.keys.value),
                                      agoText(few.restIdle), keysText(static_cast<double>(few.count))),
                    .detail = Tr::tr("Something still uses %1.").arg(printableList(few.names, 5)) + ' ' +
                              suspectsText(picture, *held)};
    if (few.restIdle < Sweep::shortest * 1.02) {
        finding.detail += ' ' + Tr::tr("Its other keys can be swept once they have gone unused for an hour.");
        return finding;
    }
    finding.remedy = Remedy::Sweep;
    finding.order = {.kind = Order::Kind::Sweep,
                     .database = family.database,
                     .sweep = {.glob = Layout::parse(family.layout)->globFor({held->id.version, family.scope}),
                               .unusedFor = Sweep::shortest}};
    return finding;
}

Order sweepOf(const PatternTree& chosen, const Inventory& inventory) {
    constexpr double month = 30 * 86400;
    const PatternLoad& load = chosen.load;
    Order order{.kind = Order::Kind::Sweep,
                .database = load.database,
                .sweep = {.glob = globOf(load.pattern, true), .unusedFor = month}};
    for (const auto& [age, seconds] :
         {std::pair{Age::Day, Sweep::shortest}, {Age::Week, 86400.0}, {Age::Month, 7 * 86400.0}, {Age::Longer, month}})
        if (load.byAge.at(static_cast<std::size_t>(age)) > load.byteCount() / 10)
            order.sweep.unusedFor = seconds;
    std::set<BytesView> own;
    collectLeaves(chosen, own);
    for (const PatternLoad& other : inventory.patterns)
        if (other.database == load.database && !own.contains(other.pattern) &&
            globMatches(order.sweep.glob, other.pattern))
            order.sweep.except.push_back(globOf(other.pattern, true));
    return order;
}

} // namespace tidemark
