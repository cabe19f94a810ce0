#include "core/purge/deletion.h"

#include "core/base/wait.h"
#include "core/census/circumstances.h"
#include "core/verdict/verdict.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr double lookInterval = 0.2;
constexpr std::size_t witnessesWatched = 200;
// UNLINK frees strings and small collections at once, so a slice is bounded by bytes too.
constexpr double mostFreedPerSlice = 2 << 20;

} // namespace

Deletion::Deletion(Server& server, Check& check, Order order, RulesSource rules, ProgressSink progress)
    : m_server(server), m_check(check), m_order(std::move(order)), m_rules(std::move(rules)),
      m_progress(std::move(progress)), m_picture(check.picture), m_probe(server, m_picture.keyspace.evidence),
      m_removed(check.plan.doomed.size()),
      m_done{.step = Progress::Step::Deleting, .total = std::llround(check.plan.keys())} {
    m_order.only = check.plan.ids();
    for (std::size_t i = 0; i < check.plan.doomed.size(); ++i) {
        const GenerationId& id = check.plan.doomed[i].id;
        for (auto& [shard, list] : check.names[GroupId::of(id)])
            m_lots[shard].push_back({.generation = i, .list = &list});
        for (const RecentUse::Witness& witness : m_picture.keyspace.evidence.generations.at(id).recent.witnesses())
            m_witnesses.insert(witness.key);
    }
}

void Deletion::run() {
    lookAround();
    m_server.run();
    rejudge();
    m_server.run([this](Shard& shard) { return feed(shard); });
}

void Deletion::halt() {
    m_halted = true;
    for (Node* node : m_server.nodes())
        node->dropQueued();
}

void Deletion::windDown() {
    m_halted = true;
    m_server.windDown();
    m_server.run();
}

bool Deletion::feed(Shard& shard) {
    std::deque<Lot>& lots = m_lots[&shard];
    if (!m_halted && !lots.empty() && clockNow() >= m_nextLook) {
        rejudge();
        lookAround();
    }
    for (; !m_halted && !lots.empty(); lots.pop_front()) {
        Lot& lot = lots.front();
        const Measure& measure = m_check.plan.doomed[lot.generation].measure;
        const double byBytes = mostFreedPerSlice * measure.keys.value / std::max(1.0, measure.byteCount());
        const auto byPace = static_cast<double>(shard.primary->pacer().sliceKeys());
        std::vector<Bytes> names = nextSlice(lot, static_cast<std::size_t>(std::clamp(byBytes, 1.0, byPace)));
        if (names.empty())
            continue;
        if (m_order.kind == Order::Kind::Dead)
            probeThenUnlink(shard, lot.generation, std::move(names));
        else
            unlink(shard, lot.generation, {names.begin(), names.end()});
        return true;
    }
    return false;
}

std::vector<Bytes> Deletion::nextSlice(Lot& lot, std::size_t most) {
    while (lot.ready.size() < most && !lot.list->isEmpty())
        for (Bytes& name : m_check.spool->takeBlock(*lot.list))
            (m_witnesses.contains(name) ? lot.witnesses : lot.ready).push_back(std::move(name));
    std::vector<Bytes>& source = lot.ready.empty() ? lot.witnesses : lot.ready;
    const auto first = source.end() - static_cast<std::ptrdiff_t>(std::min(most, source.size()));
    std::vector<Bytes> slice(std::make_move_iterator(first), std::make_move_iterator(source.end()));
    source.erase(first, source.end());
    return slice;
}

void Deletion::probeThenUnlink(Shard& shard, std::size_t generation, std::vector<Bytes> names) {
    RecentUse& use = m_picture.keyspace.evidence.generations.at(m_check.plan.doomed[generation].id).recent;
    const double checkedUse = use.latest();
    UseProbe::Subjects subjects;
    for (Bytes& name : names)
        subjects.push_back({.key = std::move(name), .use = &use});
    m_probe.probe(shard, std::move(subjects),
                  [this, &shard, &use, generation, checkedUse](const UseProbe::Subjects& probed) {
                      if (!m_picture.keyspace.evidence.doubts.empty() || use.latest() > checkedUse)
                          rejudge();
                      std::vector<BytesView> keys;
                      std::ranges::transform(probed, std::back_inserter(keys),
                                             [](const auto& subject) { return BytesView(subject.key); });
                      unlink(shard, generation, keys);
                  });
}

void Deletion::unlink(Shard& shard, std::size_t generation, const std::vector<BytesView>& names) {
    if (m_halted || m_check.picture.rules.withoutTtl) {
        unlinkNow(shard, generation, names);
        return;
    }
    Commands commands;
    for (const BytesView name : names)
        commands.add({"PTTL", name});
    shard.primary->enqueue(
        std::move(commands), names.size(),
        [this, &shard, generation, asked = std::vector<Bytes>(names.begin(), names.end())](const Replies& replies) {
            std::vector<BytesView> expiring;
            for (std::size_t i = 0; i < asked.size(); ++i)
                if (replies[i].integer() >= 0)
                    expiring.emplace_back(asked[i]);
            unlinkNow(shard, generation, expiring);
        });
}

void Deletion::unlinkNow(Shard& shard, std::size_t generation, const std::vector<BytesView>& names) {
    if (m_halted || names.empty())
        return;
    Commands commands;
    if (shard.primary->info().isCluster) { // one command cannot span slots
        for (const BytesView name : names)
            commands.add({"UNLINK", name});
    } else {
        std::vector<BytesView> words{"UNLINK"};
        words.insert(words.end(), names.begin(), names.end());
        commands.add(words);
    }
    shard.primary->enqueue(std::move(commands), names.size(),
                           [this, generation, count = std::ssize(names)](const Replies& replies) {
                               for (const Reply& reply : replies) {
                                   const auto removed = reply.integer();
                                   if (!removed && !m_server.noteRedirect(reply))
                                       reply.fail("UNLINK");
                                   m_removed[generation] += removed.value_or(0);
                               }
                               m_done.done += count;
                               m_progress(m_done);
                           });
}

void Deletion::lookAround() {
    if (m_halted)
        return;
    m_nextLook = clockNow() + lookInterval;
    readPointers(m_server, m_picture.rules, m_picture.keyspace.evidence);
    if (m_order.kind == Order::Kind::Dead)
        m_probe.probeWitnesses(witnessesWatched, m_order.only);
    for (Node* node : m_server.nodes())
        node->enqueueInfo([this] { rejudge(); });
}

void Deletion::rejudge() {
    if (m_halted)
        return;
    if (m_server.gap() != m_check.picture.server.gap) { // these are no longer the nodes that were checked
        halt();
        return;
    }
    m_picture.rules = m_rules();
    m_picture.keyspace.evidence.now = clockNow();
    noteCircumstances(m_server, m_picture.rules, m_picture.keyspace.evidence);
    judge(m_picture);
    const Plan plan = planPurge(m_picture, m_order);
    for (const Spared& spared : plan.spared)
        if (m_order.only->contains(spared.id))
            m_reprieve = spared;
    if (m_reprieve || plan.hold != Plan::Hold::None)
        halt();
}

std::vector<Report::Purged> Deletion::purged() const {
    std::vector<Report::Purged> all;
    for (std::size_t i = 0; i < m_removed.size(); ++i) {
        const Generation& generation = m_check.plan.doomed[i];
        if (m_removed[i] == 0)
            continue;
        Report::Purged& purged = all.emplace_back(Report::Purged{
            .id = generation.id, .keys = m_removed[i], .checkedKeys = std::llround(generation.measure.keys.value)});
        if (generation.measure.bytes)
            purged.bytes = generation.footprint * static_cast<double>(m_removed[i]) / generation.measure.keys.value;
    }
    return all;
}

} // namespace tidemark
