#include "core/monitor/live_census.h"

#include "core/base/failure.h"
#include "core/base/wait.h"
#include "core/census/circumstances.h"
#include "core/census/observe.h"

#include <cmath>

namespace tidemark {
namespace {

constexpr std::size_t firstDrawKeys = 1500;
constexpr std::size_t drawKeysPerLook = 400;
constexpr std::size_t pooledDraws = 30;
constexpr std::size_t witnessesPerLook = 40;
constexpr std::int64_t discoveryKeys = 12'000;

constexpr double walkSecondsPerKey = 1.5e-6;
constexpr std::int64_t longWalkKeys = 2'000'000;
constexpr double walkDuty = 0.008; // of one of the server's cores
constexpr double calmInterval = 30;
constexpr double driftWorthAWalk = 0.01;

} // namespace

LiveCensus::LiveCensus(Server& server, Rules rules, std::shared_ptr<OwnReads> ownReads, Recollection& recollection)
    : m_server(server), m_database(server.target().database), m_rules(std::move(rules)),
      m_ownReads(std::move(ownReads)), m_recollection(recollection), m_probe(m_server, m_evidence) {
    recollection.walkedAt.try_emplace(m_database, never);
}

void LiveCensus::noteAwaited(std::size_t generations) {
    constexpr int deepDraws = 20;
    if (std::exchange(m_awaited, generations) < generations)
        m_deepDraws = deepDraws;
    else if (generations == 0)
        m_deepDraws = 0;
}

void LiveCensus::recount(const Evidence& learnt) {
    m_evidence.merge(learnt);
    m_walker.reset();
    m_draws.clear();
    m_recountWanted = true;
    if (m_server.info().database(m_database).keys >
        longWalkKeys) // fresh estimates are nearer the truth until the next walk ends
        m_walk.reset();
}

std::optional<double> LiveCensus::firstWalkProgress() const {
    return m_walker.isPending() && !m_walk ? std::optional<double>(m_progress) : std::nullopt;
}

Observation LiveCensus::look(bool mayWalk) {
    collectWalk();
    m_meter.add(m_server.info(), m_database, m_ownReads->hits, m_ownReads->misses);
    reviewCircumstances();
    const double probedAt = clockNow();

    const Tally pooled = poolDraws(probe());
    if (pooled.keys == 0 && !m_walk && m_server.keyCount() > 0 && mayWalk) {
        // The server allows no random draw, so there is nothing to show before a walk.
        walkIfDue({}, {});
        while (m_walker.isPending() && !m_walker.isDone())
            waitFor(0.02, m_server.stop());
        collectWalk();
    }

    const Drift drift = noteDrift();
    Observation seen = outlineOf(m_server, m_rules);
    seen.keyspace.census = m_walk ? carryForward(m_walk->tally, pooled, drift) : censusOf(pooled, m_server.keyCount());
    seen.keyspace.walked = m_walk.has_value();
    seen.keyspace.sizesDenied = pooled.sizesDenied || (m_walk && m_walk->tally.sizesDenied);
    seen.keyspace.evidence = m_evidence;
    takeRates(m_meter, seen);
    seen.keyspace.sample = m_sample;
    seen.keyspace.discoverySample = m_discoverySample;
    for (const GenerationId& id : m_recollection.wereCurrent)
        if (const auto known = seen.keyspace.evidence.generations.find(id);
            known != seen.keyspace.evidence.generations.end())
            known->second.wasCurrent = true;
    // A step behind, so that the purge's own check agrees with a button that has only just lit up.
    seen.keyspace.evidence.now = probedAt - idleResolution;
    for (const Doubt& doubt : m_walk ? m_walk->evidence.doubts : Doubts())
        if (doubt.kind == Doubt::Kind::Ids || doubt.kind == Doubt::Kind::Traits ||
            doubt.kind == Doubt::Kind::Untrue) // which a small draw can miss
            seen.keyspace.evidence.doubts.insert(doubt);
    if (mayWalk)
        walkIfDue(seen.keyspace.census, drift);
    return seen;
}

bool LiveCensus::wantsDiscovery() const {
    constexpr double interval = 900;
    constexpr double soonest = 5;
    const double since = clockNow() - m_discoveredAt;
    return since > interval || (since > soonest && m_evidence.generations.empty() &&
                                std::abs(m_server.keyCount() - m_keysAtDiscovery) * 5 > m_keysAtDiscovery);
}

void LiveCensus::startWalk(Depth depth, Urgency urgency) {
    depth.discovery = m_discovers && wantsDiscovery() ? discoveryKeys : 0;
    m_urgency = urgency;
    m_progress = 0;
    m_walker.start([this, depth, urgency, target = m_server.target(), rules = m_rules](const std::stop_token& stop) {
        Server server(target, stop, m_ownReads);
        Walk walk{.evidence = openEvidence(server, rules),
                  .before = server.info(),
                  .startedAt = clockNow(),
                  .isForDiscovery = depth.discovery > 0};
        server.setUrgency(urgency);
        walk.tally = walkKeyspace(server, rules, depth, walk.evidence,
                                  [this](const Progress& progress) { m_progress = progress.ratio(); });
        walk.gap = server.gap();
        return walk;
    });
}

void LiveCensus::collectWalk() {
    if (!m_walker.isDone())
        return;
    m_server.refreshInfo(); // the drift is measured from the start of the walk to now
    auto result = m_walker.take().value();
    if (!result)
        throw Failure(result.error());
    if (result->gap != m_server.gap()) { // it saw other nodes than these connections do
        m_walk.reset();
        m_recollection.walkedAt[m_database] = clockNow() + calmInterval;
        return;
    }
    m_walk = std::move(*result);
    m_added.clear();
    m_sample = std::make_shared<const std::vector<SampledKey>>(std::move(m_walk->tally.sample));
    if (m_walk->isForDiscovery) {
        m_discoverySample = m_sample;
        m_discoveredAt = clockNow();
        m_keysAtDiscovery = m_walk->tally.keys;
    }
    std::erase_if(m_evidence.generations, [this](const auto& entry) {
        return !m_walk->evidence.generations.contains(entry.first) && entry.second.recent.latest() < m_walk->startedAt;
    });
    m_evidence.merge(m_walk->evidence);
}

void LiveCensus::reviewCircumstances() {
    const double now = clockNow();
    if (std::ranges::any_of(m_server.nodes(), [](const Node* node) { return !node->info().policyRecordsReads(); }))
        m_recollection.trustedSince = now + idleResolution;
    else if (m_walk && m_walk->evidence.doubts.has(Doubt::Kind::Unrecorded) &&
             m_walk->startedAt < m_recollection.trustedSince && !m_walker.isPending())
        m_recountWanted = true; // the policy has just been switched back
    m_evidence.trustedSince = m_recollection.trustedSince;
    m_evidence.doubts.clear();
    m_evidence.forkSeconds = forkSecondsOf(m_server);
    noteCircumstances(m_server, m_rules, m_evidence);
}

Tally LiveCensus::probe() {
    readPointers(m_server, m_rules, m_evidence);
    if (!m_evidence.doubts.has(Doubt::Kind::Unrecorded))
        m_probe.probeWitnesses(witnessesPerLook, std::nullopt,
                               [](const KeyProbe::Keys& keys) { std::ranges::for_each(keys, &ProbedKey::noteUse); });
    const bool first = !m_walk && m_draws.empty();
    Depth depth =
        first ? Depth{.uses = 300,
                      .ttls = 100,
                      .discovery = m_server.keyCount() > longWalkKeys ? static_cast<std::int64_t>(firstDrawKeys) : 0}
              : Depth{.uses = Depth::light().uses, .ttls = m_walk ? 0 : 10};
    if (m_walk &&
        std::ranges::all_of(m_walk->tally.groups, [](const auto& entry) { return entry.second.sizes.count() == 0; }) &&
        m_walk->tally.sizesDenied)
        depth.sizes = 0;
    // A second look at a large key counts as a hit, so it is made each second only where it has mattered.
    depth.roughSizes = m_walk && !m_walk->tally.hasLargeCollections;
    const bool deep = !first && m_deepDraws > 0;
    if (deep) {
        --m_deepDraws;
        depth.uses = firstDrawKeys;
    }
    const auto most = static_cast<std::size_t>(m_server.keyCount());
    return drawSample(m_server, m_rules, depth, std::min(most, first || deep ? firstDrawKeys : drawKeysPerLook),
                      m_evidence);
}

Tally LiveCensus::poolDraws(Tally fresh) {
    Tally pooled;
    for (const Tally& draw : m_draws)
        pooled.merge(draw);
    // Older draws would credit a new generation's growth to the ones before it.
    const std::int64_t keys = m_server.keyCount();
    if (m_draws.empty() || std::abs(keys - m_keysAtFirstDraw) > keys / 100 || pooled.differsFrom(fresh)) {
        m_draws.clear();
        pooled = {};
        m_keysAtFirstDraw = keys;
    }
    pooled.merge(fresh);
    if (!m_sample) {
        m_sample = std::make_shared<const std::vector<SampledKey>>(fresh.sample);
        m_discoverySample = keys > longWalkKeys ? m_sample : nullptr; // a smaller keyspace is walked in a moment
    }
    fresh.sample = {};
    m_draws.push_back(std::move(fresh));
    if (m_draws.size() > pooledDraws)
        m_draws.pop_front();
    return pooled;
}

Drift LiveCensus::noteDrift() {
    if (!m_walk)
        return {};
    Drift drift = driftBetween(m_walk->before, m_server.info(), m_server.target().database);
    m_added[m_server.info().at] = drift.added;
    if (!m_server.info().policyRecordsReads())
        return drift;
    for (const auto& [id, usage] : m_evidence.generations) {
        const double latest = usage.recent.latest();
        if (latest == never)
            continue;
        if (latest + idleResolution < m_walk->startedAt)
            drift.addedWhileInUse[GroupId::of(id)] = 0;
        else if (const auto look = m_added.lower_bound(latest); look != m_added.end())
            drift.addedWhileInUse[GroupId::of(id)] = look->second;
    }
    return drift;
}

void LiveCensus::walkIfDue(const Census& census, const Drift& drift) {
    if (m_walker.isPending())
        return;
    const auto keys = static_cast<double>(m_server.keyCount());
    double affordable = 0; // the databases share one allowance
    for (const auto& [number, counts] : m_server.info().databases)
        affordable += static_cast<double>(counts.keys) * walkSecondsPerKey / walkDuty;
    const bool isLong = m_server.keyCount() > longWalkKeys;
    // On a link that keeps dropping, each reconnection must not cost the server a walk.
    if (!m_walk && !census.empty() && clockNow() - m_recollection.walkedAt[m_database] < affordable / 10)
        return;
    if (std::exchange(m_recountWanted, false) || !m_walk) {
        m_recollection.walkedAt[m_database] = clockNow();
        const bool deep = !m_walk || !m_walk->evidence.doubts.empty();
        startWalk(deep ? Depth::full() : Depth::light(),
                  isLong && !census.empty() ? Urgency::Trickle : Urgency::Watching);
        return;
    }
    // A walk is worth its cost when the figures have lost their exactness, and now and then in any case.
    double vagueness = 0;
    for (const auto& [id, measure] : census)
        vagueness += measure.keys.margin.value_or(measure.keys.value);
    const bool drifted = vagueness + drift.added + drift.removed > keys * driftWorthAWalk;
    if (clockNow() - m_walk->startedAt >= (drifted ? affordable : std::max(affordable * 2, calmInterval)))
        startWalk(m_server.info().policyRecordsReads() && m_awaited == 0 ? Depth::light() : Depth::counters(),
                  isLong ? Urgency::Trickle : Urgency::Background);
}

} // namespace tidemark
