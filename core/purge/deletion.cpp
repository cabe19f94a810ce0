#include "core/purge/deletion.h"

#include "core/base/wait.h"
#include "core/census/circumstances.h"
#include "core/census/observe.h"
#include "core/purge/fork_wait.h"
#include "core/verdict/policy.h"
#include "core/verdict/verdict.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double fewKeys = 50;
constexpr double lookInterval = 0.2;
constexpr std::size_t witnessesWatched = 200;

/// Two readings of one idle time can differ by its resolution, which must not undo a close verdict.
bool isNews(double usedAt, const Usage& known) {
    return usedAt > known.recent.latest() + 1.5 * idleResolution;
}

} // namespace

Deletion::Deletion(Server& server, Check& check, Order order, RulesSource rules, ProgressSink progress)
    : m_server(server), m_check(check), m_order(std::move(order)), m_rules(std::move(rules)),
      m_progress(std::move(progress)), m_picture(check.picture), m_checkedRules(check.picture.rules),
      m_checkedTrust(check.picture.keyspace.evidence.trustedSince), m_probe(server, m_picture.keyspace.evidence),
      m_knownData(m_checkedRules), m_removed(check.plan.doomed.size()),
      m_done{.step = Progress::Step::Deleting, .total = std::llround(check.plan.keys())},
      m_oneKeyToACommand(server.info().isCluster) {
    const bool seesUse =
        goesByUse(m_order, m_picture.rules) && !m_picture.keyspace.evidence.doubts.has(Doubt::Kind::Unrecorded);
    // A write that changes a key's traits shows in its idle time too.
    m_questions = {.use = seesUse,
                   .traits = !seesUse || m_order.kind != Order::Kind::Dead || check.spool->hasGivenUp(),
                   .trustsUse = !sweeps() && !check.spool->hasGivenUp()};
    m_order.only = check.plan.ids();
    for (const Generation& generation : check.plan.doomed)
        if (!sweeps() && generation.measure.keys.value > fewKeys) // or they would all go in one slice anyway
            for (const RecentUse::Witness& witness : evidence().generations.at(generation.id).recent.witnesses())
                m_witnesses.insert(witness.key);
    for (Shard& shard : server.shards()) {
        m_names.try_emplace(&shard, shard, check, m_order, m_witnesses);
        m_subscribers.try_emplace(&shard, shard);
    }
    // With thousands of families, what only the check needed makes room for judging them again.
    check.plan.spared = std::vector<Spared>();
    check.names.clear();
}

void Deletion::run() {
    constexpr double restForSubscribers = 0.02;
    m_server.refreshInfo();
    bool forked = forkCountOf(m_server) != m_check.forks && goesByUse(m_order, m_picture.rules);
    do {
        if (forked) {
            awaitEndOfFork(m_server, m_progress);
            m_questions.traits = true; // a write during a fork leaves the idle time as it was
            if (!sweeps())
                lookForTraffic();
        }
        m_phase = Phase::Deleting;
        m_judged.reset();
        lookAround();
        m_server.run();
        rejudge();
        for (;; waitFor(restForSubscribers, m_server.stop())) {
            m_server.run([this](Shard& shard) { return feed(shard); });
            if (m_phase != Phase::Deleting || !hasNamesLeft())
                break;
        }
        forked = true;
    } while (m_phase == Phase::Paused && hasNamesLeft());
}

void Deletion::lookForTraffic() {
    Evidence& known = m_picture.keyspace.evidence;
    m_probe.probeWitnesses(RecentUse::kept * known.generations.size(), std::nullopt, [](const KeyProbe::Keys& keys) {
        for (const ProbedKey& key : keys)
            if (isNews(key.usedAt, *key.usage))
                key.noteUse();
    });
    Evidence fresh{.now = clockNow()};
    drawSample(m_server, m_picture.rules, {.sizes = 0, .ttls = 0}, Check::freshSample, fresh);
    std::erase_if(fresh.generations, [&](const auto& entry) {
        const auto before = known.generations.find(entry.first);
        return before == known.generations.end() || !isNews(entry.second.recent.latest(), before->second);
    });
    known.merge(fresh);
}

bool Deletion::hasNamesLeft() const {
    return std::ranges::any_of(m_names, [](const auto& shard) { return !shard.second.isEmpty(); });
}

void Deletion::halt() {
    m_phase = Phase::Halted;
    for (Node* node : m_server.nodes())
        node->dropQueued();
}

void Deletion::windDown() {
    m_phase = Phase::Halted;
    m_server.windDown();
    m_server.run();
}

bool Deletion::feed(Shard& shard) {
    DoomedNames& names = m_names.at(&shard);
    if (m_phase == Phase::Deleting && !names.isEmpty() && clockNow() >= m_nextLook) {
        rejudge();
        lookAround();
    }
    if (m_phase != Phase::Deleting || names.isEmpty() || !m_subscribers.at(&shard).allows())
        return false;
    auto slice = names.next(*m_order.only);
    if (!slice)
        return names.refill();
    probeThenUnlink(shard, slice->generation, std::move(slice->names));
    return true;
}

void Deletion::probeThenUnlink(Shard& shard, std::size_t generation, std::vector<Bytes> names) {
    const GenerationId& id = m_check.plan.doomed[generation].id;
    Usage* usage = sweeps() ? nullptr : &m_picture.keyspace.evidence.generations.at(id);
    const std::int64_t messages = m_subscribers.at(&shard).noteSent(names);
    KeyProbe::Keys keys;
    keys.reserve(names.size());
    for (Bytes& name : names)
        keys.push_back({.name = std::move(name), .asks = m_questions, .usage = usage});
    m_probe.probe(shard, std::move(keys), [this, &shard, &id, generation, messages](KeyProbe::Keys& probed) {
        noteUses(probed);
        for (ProbedKey& key : probed)
            m_knownData.mark(key, id.family);
        std::vector<Bytes> cache;
        for (ProbedKey& key : probed)
            if (!key.asks.traits || fateUnder(m_order, key, id.family, m_picture.rules, evidence()) == KeyFate::Cache)
                cache.push_back(std::move(key.name));
        if (m_phase == Phase::Paused)
            m_names.at(&shard).putBack({generation, std::move(cache)});
        else
            unlink(shard, generation, std::move(cache));
        m_subscribers.at(&shard).noteQueued(messages);
    });
}

void Deletion::noteUses(const KeyProbe::Keys& keys) {
    bool news = m_picture.keyspace.evidence.doubts.size() != m_doubtsJudged;
    for (const ProbedKey& key : keys) {
        if (key.usage == nullptr)
            continue;
        const bool used = isNews(key.usedAt, *key.usage);
        if (used || key.isGone)
            key.noteUse();
        news = news || used;
        if (used)
            m_judged.reset();
    }
    if (news)
        rejudge();
}

// NOLINTNEXTLINE(misc-no-recursion): only from an answer, and once
void Deletion::unlink(Shard& shard, std::size_t generation, std::vector<Bytes> names) {
    if (m_phase == Phase::Halted || names.empty() || !m_order.only->contains(m_check.plan.doomed[generation].id))
        return;
    Commands commands;
    if (m_oneKeyToACommand) {
        for (const Bytes& name : names)
            commands.add({"UNLINK", name});
    } else {
        std::vector<BytesView> words{"UNLINK"};
        words.insert(words.end(), names.begin(), names.end());
        commands.add(words);
    }
    const std::size_t count = names.size();
    shard.primary->enqueue(
        std::move(commands), count, [this, &shard, generation, names = std::move(names)](const Replies& replies) {
            // A proxy may call itself standalone, and still refuse a command that spans slots.
            if (replies.size() < names.size() && replies.front().isError() && !replies.front().isRedirect()) {
                m_oneKeyToACommand = true;
                unlink(shard, generation, names);
                return;
            }
            for (const Reply& reply : replies) {
                const auto removed = reply.integer();
                if (!removed && !m_server.noteRedirect(reply))
                    reply.fail("UNLINK");
                m_removed[generation] += removed.value_or(0);
            }
            m_done.done += std::ssize(names);
            m_progress(m_done);
        });
}

void Deletion::lookAround() {
    if (m_phase == Phase::Halted)
        return;
    m_nextLook = clockNow() + lookInterval;
    readPointers(m_server, m_picture.rules, m_picture.keyspace.evidence);
    if (m_questions.use && !sweeps())
        m_probe.probeWitnesses(witnessesWatched, m_order.only, [this](const KeyProbe::Keys& keys) { noteUses(keys); });
    for (Node* node : m_server.nodes())
        node->enqueueInfo([this] { rejudge(); });
}

void Deletion::rejudge() {
    if (m_phase == Phase::Halted)
        return;
    if (m_server.gap() != m_check.picture.server.gap) { // these are no longer the nodes that were checked
        halt();
        return;
    }
    Evidence& evidence = m_picture.keyspace.evidence;
    // Rules only ever grow stricter within a purge.
    m_picture.rules.addProtections(m_rules(), m_checkedRules);
    noteCircumstances(m_server, m_picture.rules, evidence);
    m_doubtsJudged = evidence.doubts.size();
    // Judging thousands of families takes a while, and gives the same answer on the same grounds.
    const Grounds grounds{m_picture.rules, evidence.doubts.causes(),
                          evidence.trustedSince > m_checkedTrust + 2 * idleResolution ? evidence.trustedSince : never,
                          evidence.pointers};
    if (std::exchange(m_judged, grounds) == grounds)
        return;
    judge(m_picture);
    const Plan plan = planPurge(m_picture, m_order, Doomed::LeftOut);
    m_refusal = plan.refusal;
    if (m_picture.rules.cacheWithoutTtl != m_checkedRules.cacheWithoutTtl ||
        m_picture.rules.dataWithoutTtl != m_checkedRules.dataWithoutTtl)
        m_questions.traits = true;
    m_knownData = KnownData(m_picture.rules);
    std::set<std::size_t> revived;
    for (const Spared& spared : plan.spared) {
        if (!plan.refusal && m_order.only->contains(spared.id) && m_picture.find(spared.id) != nullptr) {
            m_reprieved.push_back(spared);
            revived.insert(m_picture.find(spared.id)->family);
        }
    }
    std::erase_if(*m_order.only, [&](const GenerationId& id) {
        return m_picture.find(id) != nullptr && revived.contains(m_picture.find(id)->family);
    });
    if (m_refusal || m_order.only->empty())
        halt();
    else if (plan.hold != Plan::Hold::None)
        m_phase = Phase::Paused;
}

std::vector<Report::Purged> Deletion::purged() const {
    std::vector<Report::Purged> all;
    for (std::size_t i = 0; i < m_removed.size(); ++i) {
        const Generation& generation = m_check.plan.doomed[i];
        if (m_removed[i] == 0)
            continue;
        Report::Purged& purged =
            all.emplace_back(Report::Purged{.id = generation.id,
                                            .familyName = generation.familyName,
                                            .keys = m_removed[i],
                                            .checkedKeys = std::llround(generation.measure.keys.value)});
        if (generation.measure.bytes)
            purged.bytes =
                generation.removable.bytes * static_cast<double>(m_removed[i]) / generation.removable.keys.value;
    }
    return all;
}

} // namespace tidemark
