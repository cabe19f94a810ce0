#include "core/census/observe.h"

#include "core/base/wait.h"
#include "core/census/census.h"
#include "core/census/circumstances.h"

namespace tidemark {
namespace {

struct Approach {
    Depth depth;
    std::int64_t walksUpTo = Depth::all; ///< keys; a larger keyspace is sampled
    std::size_t draws = 0;
};

Approach approachTo(Effort effort) {
    switch (effort) {
    case Effort::Quick:
        return {.depth = {.uses = 1000, .ttls = 200}, .walksUpTo = 3000, .draws = 3000};
    case Effort::Layouts:
        return {.depth = {.uses = 0, .ttls = 0, .discovery = 30'000}, .walksUpTo = 100'000, .draws = 20'000};
    case Effort::Full:
        return {.depth = Depth::full()};
    case Effort::Exact:
        break;
    }
    return {.depth = Depth::exact()};
}

RateMeter meterSince(const ServerInfo& before, const Server& server) {
    RateMeter meter;
    meter.add(before, server.target().database);
    meter.add(server.info(), server.target().database, server.ownReads().hits, server.ownReads().misses);
    return meter;
}

} // namespace

Evidence openEvidence(Server& server, const Rules& rules) {
    if (rules.ignoreReplicas)
        server.dropReplicas();
    else
        server.dialReplicas();
    // A key can be used just after it is probed, so nothing is known about any later moment than this.
    Evidence evidence{.now = clockNow(), .forkSeconds = forkSecondsOf(server)};
    noteCircumstances(server, rules, evidence);
    return evidence;
}

Tally walkKeyspace(Server& server, const Rules& rules, Depth depth, Evidence& evidence, const ProgressSink& progress) {
    return surveyAll(
        server, depth, [&](Depth chosen) { return std::make_unique<Survey>(server, rules, chosen, evidence); },
        progress);
}

Tally drawSample(Server& server, const Rules& rules, Depth depth, std::size_t keys, Evidence& evidence) {
    Survey survey(server, rules, depth, evidence);
    drawKeys(server, keys, [&](Shard& shard, Names names) { survey.take(shard, names); });
    return survey.finish(false);
}

std::shared_ptr<const std::vector<SampledKey>> sampleForDiscovery(Server& server, const Rules& rules) {
    constexpr std::int64_t keys = 5000;
    constexpr Depth depth{.uses = 0, .ttls = 0, .discovery = keys};
    Evidence evidence{.now = clockNow()};
    noteCircumstances(server, rules, evidence);
    Tally tally = server.keyCount() > keys ? drawSample(server, rules, depth, keys, evidence)
                                           : walkKeyspace(server, rules, depth, evidence, {});
    return std::make_shared<const std::vector<SampledKey>>(std::move(tally.sample));
}

void takeRates(const RateMeter& meter, Observation& seen) {
    seen.server.rates = meter.over(2);
    seen.server.trend = meter.over(5);
    seen.server.minuteRates = meter.over(60);
    seen.server.usualHitRatio = meter.usualHitRatio();
}

Observation outlineOf(const Server& server, const Rules& rules) {
    Target target = server.target();
    target.password = target.sentinelPassword = {};
    Observation seen{.server = {.target = std::move(target),
                                .info = server.info(),
                                .primaries = server.primaries(),
                                .otherNodes = server.otherNodes(),
                                .knownReplicas = server.knownReplicas(),
                                .gap = server.gap(),
                                .roundTrip = server.roundTrip()},
                     .keyspace = {.database = server.target().database, .scheme = rules.scheme}};
    std::ranges::transform(server.topology().missing, std::back_inserter(seen.server.missingNodes), &Target::address);
    const auto offset = [](const ServerInfo& node) { return node.unixTime.value_or(0) - node.at; };
    for (const Shard& shard : server.topology().shards)
        for (const auto& replica : shard.replicas)
            if (replica->info().unixTime && shard.primary->info().unixTime)
                seen.server.clockSkews.emplace_back(replica->info().address,
                                                    offset(replica->info()) - offset(shard.primary->info()));
    return seen;
}

Observation observationOf(Server& server, const Rules& rules, const ServerInfo& before, Tally tally,
                          Evidence evidence) {
    server.reviewTopology();
    noteCircumstances(server, rules, evidence);
    Observation seen = outlineOf(server, rules);
    seen.keyspace.census = censusOf(tally, server.keyCount());
    seen.keyspace.walked = tally.whole;
    seen.keyspace.sizesDenied = tally.sizesDenied;
    seen.keyspace.evidence = std::move(evidence);
    seen.keyspace.missedKeepRules = std::move(tally.missedKeepRules);
    takeRates(meterSince(before, server), seen);
    seen.keyspace.sample = std::make_shared<std::vector<SampledKey>>(std::move(tally.sample));
    return seen;
}

Observation observe(Server& server, const Rules& rules, Effort effort, const ProgressSink& progress) {
    const Approach approach = approachTo(effort);
    const ServerInfo before = server.info();
    Evidence evidence = openEvidence(server, rules);
    readPointers(server, rules, evidence);
    Tally tally;
    if (server.keyCount() > approach.walksUpTo) {
        tally = drawSample(server, rules, approach.depth, approach.draws, evidence);
        server.refreshInfo();
    }
    if (tally.keys == 0)
        tally = walkKeyspace(server, rules, approach.depth, evidence, progress);
    return observationOf(server, rules, before, std::move(tally), std::move(evidence));
}

Observation observeFor(double seconds, Server& server, const Rules& rules, const ProgressSink& progress) {
    const ServerInfo before = server.info();
    Observation seen = observe(server, rules, Effort::Full, progress);
    if (const double left = before.at + seconds - clockNow(); left > 0) {
        waitFor(left, server.stop());
        server.refreshInfo();
        takeRates(meterSince(before, server), seen);
    }
    return seen;
}

} // namespace tidemark
