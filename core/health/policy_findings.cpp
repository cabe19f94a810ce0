#include "core/health/policy_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

bool evictsAtALimit(const ServerInfo& server) {
    return server.maxMemory > 0 && server.hasKeysToEvict();
}

std::optional<Finding> keysWithoutTtl(const Picture& picture) {
    constexpr double noteworthy = 0.05;
    std::vector<Bytes> versions;
    double keys = 0;
    bool partly = false;
    for (const Generation& generation : picture.generations) {
        const Measure& measure = generation.measure;
        if (generation.verdict.state == State::Dead ||
            picture.rules.dataWithoutTtl.contains(generation.id.family.layout) || !measure.withoutTtl ||
            measure.withoutTtl->value < measure.keys.value * noteworthy)
            continue;
        versions.push_back(generation.id.version);
        keys += measure.withoutTtl->value;
        partly = partly || measure.lastExpiry;
    }
    // A hash whose fields have TTLs goes when they do.
    keys -= static_cast<double>(picture.server.info.database(picture.keyspace.database).withExpiringFields);
    if (versions.empty() || keys < 1)
        return std::nullopt;
    const bool evictable = evictsAtALimit(picture.server.info) && !picture.server.info.policy.starts_with("volatile-");
    return Finding{
        .id = "keys_without_ttl",
        .severity = evictable ? Severity::Info : Severity::Warning,
        .title = Tr::tr("About %1 of %2 have no TTL.").arg(keysText(keys), versionListText(versions, 3)),
        .detail =
            partly
                ? Tr::tr(
                      "Others do, so look for a plain SET, which clears a key's TTL, or an HSET, which never sets one.")
                : Tr::tr("Only a purge or an eviction frees them. If they are cache, give each write a TTL.")};
}

std::optional<Finding> nothingEvictable(const Picture& picture) {
    const ServerInfo& server = picture.server.info;
    const ServerInfo::Database counts = server.database(picture.keyspace.database);
    if (!server.policy.starts_with("volatile-") || server.hasKeysToEvict() || counts.keys == 0 || server.maxMemory == 0)
        return std::nullopt;
    return Finding{
        .id = "nothing_evictable",
        .severity = Severity::Warning,
        .title = Tr::tr("The %1 policy has almost nothing to evict.").arg(printable(server.policy)),
        .detail =
            Tr::tr("It takes only keys with a TTL, and %1 of %2 have one, so at the limit writes will be refused. Give "
                   "the keys that are cache a TTL.")
                .arg(countText(static_cast<double>(counts.expiring)), keysText(static_cast<double>(counts.keys)))};
}

std::optional<Finding> evictionRisksData(const Picture& picture) {
    const ServerInfo& server = picture.server.info;
    if (!evictsAtALimit(server))
        return std::nullopt;
    // A few kept keys among many are more likely pages with "lock" in their titles.
    constexpr double noteworthy = 0.01;
    const bool manyKept =
        picture.kept.keys.value >= static_cast<double>(server.database(picture.keyspace.database).keys) * noteworthy;
    const auto exposed = std::ranges::find_if(*picture.keyspace.sample, [&](const SampledKey& key) {
        return key.isData && (manyKept || picture.rules.scheme.place(key.name).kind == KeyKind::Other) &&
               (key.expires || !server.policy.starts_with("volatile-"));
    });
    if (exposed == picture.keyspace.sample->end())
        return std::nullopt;
    // A session's name is often its secret, so only the prefix is shown.
    const Scheme::Place place = picture.rules.scheme.place(exposed->name);
    QString evidence = Tr::tr("%1 inside the layout are kept as such.").arg(keysText(picture.kept.keys.value));
    if (place.kind == KeyKind::Other)
        evidence = place.name.empty() ? Tr::tr("The server holds such keys.")
                                      : Tr::tr("Some start with \"%1\".").arg(printable(place.name));
    return Finding{
        .id = "eviction_risks_data",
        .severity = Severity::Warning,
        .title = Tr::tr("The %1 policy can evict sessions, locks or queues.").arg(printable(server.policy)),
        .detail = evidence + ' ' +
                  Tr::tr("At the limit they go like any other, which logs people out and loses jobs. Move them to a "
                         "server of their own, or keep this one under its limit.")};
}

std::optional<Finding> evictionChurn(const Picture& picture) {
    constexpr double fall = 0.1;
    constexpr double fewestReads = 10;
    const Rates& rates = picture.server.rates;
    const auto ratio = rates.hitRatio();
    const auto usual = picture.server.usualHitRatio;
    if (rates.evicted.value_or(0) == 0 || rates.reads() < fewestReads || !ratio || !usual || *ratio > *usual - fall)
        return std::nullopt;
    return Finding{.id = "eviction_churn",
                   .severity = picture.server.info.policy.ends_with("-lfu") ? Severity::Info : Severity::Warning,
                   .title = Tr::tr("Keys are being evicted, and the hit ratio has fallen from %1 to %2.")
                                .arg(percentText(*usual), percentText(*ratio)),
                   .detail = Tr::tr("%1 keys go each second.").arg(rateText(rates.evicted.value_or(0))) + ' ' +
                             Tr::tr("A scan of cold keys does this and passes. If it lasts, what is being read does "
                                    "not fit: raise the limit."),
                   .remedy = Remedy::OpenSizing};
}

std::optional<Finding> processExceedsLimit(const ServerInfo& node) {
    constexpr double farAbove = 1.5;
    constexpr double smallProcess = 32 << 20;
    constexpr double mostOfHost = 0.85;
    const auto limit = static_cast<double>(node.maxMemory.value_or(0));
    const auto resident = static_cast<double>(node.residentMemory.value_or(0));
    Finding finding{.id = "process_exceeds_limit", .severity = Severity::Warning};
    if (limit > 0 && resident > std::max(limit * farAbove, limit + smallProcess)) {
        const bool buffers = node.uncountedMemory > node.fragmentation;
        finding.title = Tr::tr("The process at %1 takes %2, far above its limit of %3.")
                            .arg(node.address, sizeText(resident), sizeText(limit));
        finding.detail = buffers ? Tr::tr("%1 is in replica and append-only buffers, which maxmemory does not count. "
                                          "Look for a slow replica or disk.")
                                       .arg(sizeText(static_cast<double>(node.uncountedMemory)))
                                 : Tr::tr("The allocator holds pages that are partly or wholly free (%1 of "
                                          "fragmentation), as after a large "
                                          "purge. A container sized by maxmemory could be killed.")
                                       .arg(sizeText(static_cast<double>(node.fragmentation)));
        return finding;
    }
    const auto host = static_cast<double>(node.hostMemory.value_or(0));
    if (host == 0 || limit <= host * mostOfHost)
        return std::nullopt;
    finding.title = Tr::tr("The limit at %1 is %2 of its host's RAM.").arg(node.address, percentText(limit / host));
    finding.detail = Tr::tr("Of %1, that leaves too little for buffers, fragmentation and background saves, so the "
                            "process may be killed "
                            "before it reaches its limit. Two thirds is usual.")
                         .arg(sizeText(host));
    return finding;
}

std::optional<Finding> clockSkew(const Picture& picture) {
    constexpr double tolerance = 2;
    const auto& skews = picture.server.clockSkews;
    const auto worst = std::ranges::max_element(skews, {}, [](const auto& skew) { return std::abs(skew.second); });
    if (worst == skews.end() || std::abs(worst->second) < tolerance + picture.server.roundTrip)
        return std::nullopt;
    const bool ahead = worst->second > 0;
    return Finding{
        .id = "clock_skew",
        .severity = Severity::Warning,
        .title = (ahead ? Tr::tr("The clock of the replica at %1 is %2 ahead of its primary's.")
                        : Tr::tr("The clock of the replica at %1 is %2 behind its primary's."))
                     .arg(worst->first, durationText(std::abs(worst->second))),
        .detail =
            Tr::tr("Expiry times are absolute, so keys expire at different moments there, and would after a failover. "
                   "Synchronise both hosts' clocks.")};
}

} // namespace

std::vector<Finding> policyFindingsOf(const Picture& picture) {
    std::optional<Finding> process;
    for (const ServerInfo& node : picture.server.primaries)
        process = process ? process : processExceedsLimit(node);
    std::vector<Finding> findings;
    for (const auto& finding : {evictionChurn(picture), nothingEvictable(picture), process, clockSkew(picture),
                                evictionRisksData(picture), keysWithoutTtl(picture)})
        if (finding)
            findings.push_back(*finding);
    return findings;
}

QString policyText(const ServerInfo& server) {
    const QString policy = printable(server.policy);
    if (server.policy.empty())
        return Tr::tr("The server does not say what it does at its limit.");
    if (server.maxMemory == 0)
        return Tr::tr("There is no limit, so %1 never applies: memory grows until the host runs out.").arg(policy);
    if (server.policy == "noeviction")
        return Tr::tr("At the limit, noeviction refuses writes and removes nothing; reads and deletions still work.");
    const std::map<QString, QString> victims{{"lru", Tr::tr("the least recently used")},
                                             {"lfu", Tr::tr("the least often used")},
                                             {"lrm", Tr::tr("the least recently written")},
                                             {"random", Tr::tr("random ones")},
                                             {"ttl", Tr::tr("the soonest to expire")}};
    const auto victim = victims.find(policy.section('-', 1));
    if (victim == victims.end())
        return Tr::tr("At the limit, the %1 policy evicts keys of the server's choosing.").arg(policy);
    return (policy.startsWith("volatile-")
                ? Tr::tr(
                      "At the limit, %1 evicts %2 of the keys that have a TTL, and refuses writes when none is left.")
                : Tr::tr("At the limit, %1 evicts %2 of all keys, cache or not."))
        .arg(policy, victim->second);
}

} // namespace tidemark
