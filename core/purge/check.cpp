#include "core/purge/check.h"

#include "core/base/wait.h"
#include "core/census/census.h"
#include "core/census/circumstances.h"
#include "core/census/observe.h"
#include "core/purge/fork_wait.h"
#include "core/purge/sweep_tally.h"
#include "core/verdict/compose.h"
#include "core/verdict/policy.h"

namespace tidemark {
namespace {

/// Where there are no idle times: compares two walks, to find the generations that grow or whose LFU counters rise.
class StirWatch {
public:
    void see(const GroupId& group, const ProbedKey& key) {
        constexpr std::size_t mostCounters = 500'000;
        Totals& totals = m_now[group];
        ++totals.keys;
        totals.counters += key.counter.value_or(0);
        const std::size_t name = std::hash<Bytes>()(key.name);
        if (const auto before = m_counters.find(name); before != m_counters.end())
            totals.rose = totals.rose || key.counter > before->second;
        else if (key.counter && m_counters.size() < mostCounters)
            m_counters.emplace(name, *key.counter);
    }

    void restart() { m_now.clear(); }
    void endFirstWalk() { m_before = std::exchange(m_now, {}); }

    void markIn(Evidence& evidence) {
        for (const auto& [group, now] : m_now) {
            const Totals& before = m_before[group];
            evidence.generations[group.generation()].stirs =
                now.rose || now.keys > before.keys || now.counters > before.counters;
        }
    }

private:
    struct Totals {
        std::int64_t keys = 0;
        std::int64_t counters = 0;
        bool rose = false;
    };
    std::map<GroupId, Totals> m_before;
    std::map<GroupId, Totals> m_now;
    std::unordered_map<std::size_t, std::int64_t> m_counters; ///< by a hash of the name
};

} // namespace

Check checkKeys(Server& server, const Rules& rules, const Order& order, const Recalled& recalled,
                const ProgressSink& progress) {
    constexpr double secondsToStir = 3;
    Evidence evidence = openEvidence(server, rules);
    if (goesByUse(order, rules))
        evidence.forkEndedAt = std::max(evidence.forkEndedAt, awaitEndOfFork(server, progress));
    const ServerInfo before = server.info();
    evidence.now = clockNow();
    evidence.forkSeconds = forkSecondsOf(server);
    evidence.trustedSince = std::max(evidence.trustedSince, recalled.trustedSince);
    for (const GenerationId& id : recalled.wereCurrent)
        if (id.family.database == server.target().database)
            evidence.generations[id].wasCurrent = true;
    readPointers(server, rules, evidence);

    Check check{.forks = forkCountOf(server)};
    StirWatch stirs;
    const auto isBlind = [&] {
        return order.kind == Order::Kind::AllBut && !order.vouched && evidence.doubts.has(Doubt::Kind::Unrecorded);
    };
    SweepTally swept;
    const bool sweeps = order.kind == Order::Kind::Sweep;
    Listing listing{.wants = [&](const GenerationId& id) { return mayConcern(order, id, rules); },
                    .evenInUse = order.kind != Order::Kind::Dead,
                    .take =
                        [&](const Shard& shard, const GroupId& group, const ProbedKey& key) {
                            const KeyFate fate = fateUnder(order, key, group.family, rules, evidence);
                            if (order.kind == Order::Kind::AllBut && key.usedAt == never)
                                stirs.see(group, key);
                            if (sweeps)
                                swept.note(group, key, fate, evidence.now);
                            if (fate == KeyFate::Cache)
                                check.spool->append(check.names[group.generation()][&shard], key.name);
                        }};
    if (sweeps)
        listing.wantsKey = [&](BytesView key) { return isChosenBy(order.sweep, key); };
    const NameFilter filter = sweeps ? NameFilter() : filterFor(server, rules.scheme.layouts);
    const auto walk = [&](Depth least) {
        const auto makeSurvey = [&](Depth depth) {
            check.spool = std::make_unique<NameSpool>();
            check.names.clear();
            stirs.restart();
            swept = {};
            return std::make_unique<Survey>(server, rules, depth, evidence, listing);
        };
        return surveyAll(
            server, least, makeSurvey,
            [&](Progress step) {
                step.step = Progress::Step::Checking;
                progress(step);
            },
            filter);
    };
    Tally tally = walk(Depth::check());
    if (isBlind() && !evidence.catchesIds()) {
        stirs.endFirstWalk();
        waitFor(evidence.now + secondsToStir - clockNow(), server.stop());
        tally = walk({.sizes = Depth::check().sizes}); // with every TTL of the one to keep
        stirs.markIn(evidence);
    }
    Observation seen = observationOf(server, rules, before, std::move(tally), std::move(evidence));
    check.picture = compose(std::move(seen), rules);
    check.plan = std::exchange(check.picture.plan, {});
    if (sweeps)
        swept.addTo(check.picture, overheadPerKey(server.info(), server.target().database, check.picture.census()));
    if (order.kind != Order::Kind::Dead || order.only) {
        check.plan = {};
        check.plan = planPurge(check.picture, order);
    }
    if (const auto recent = swept.recent(order.sweep))
        check.plan.spared.push_back(*recent);
    return check;
}

} // namespace tidemark
