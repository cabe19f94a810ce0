#include "core/census/use_probe.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/circumstances.h"

namespace tidemark {

struct UseProbe::Batch {
    Subjects subjects;
    Done done;
    std::size_t nodesToAnswer = 0;

    void nodeAnswered() {
        if (--nodesToAnswer == 0 && done)
            done(subjects);
    }
};

UseProbe::UseProbe(Server& server, Evidence& evidence) : m_server(server), m_evidence(evidence) {}

void UseProbe::probe(Shard& shard, Subjects subjects, const Done& done) {
    if (subjects.empty())
        return;
    Commands commands;
    for (const Subject& subject : subjects)
        commands.add({"OBJECT", "IDLETIME", subject.key});
    const std::vector<Node*> nodes = shard.nodes();
    const auto batch = std::make_shared<Batch>(Batch{std::move(subjects), done, nodes.size()});
    for (Node* node : nodes)
        node->enqueue(commands, commands.count(),
                      [this, node, batch](const Replies& replies) { takeIdleTimes(*node, batch, replies); });
}

void UseProbe::probeWitnesses(std::size_t most, const std::optional<std::set<GenerationId>>& only) {
    Subjects all;
    for (auto& [id, usage] : m_evidence.generations)
        for (const RecentUse::Witness& witness : usage.recent.witnesses())
            if (!witness.gone && (!only || only->contains(id)))
                all.push_back({.key = witness.key, .use = &usage.recent});
    std::map<Shard*, Subjects> turns;
    for (std::size_t i = 0; i < std::min(most, all.size()); ++i) {
        Subject& subject = all[m_turn++ % all.size()];
        turns[&m_server.shardOf(subject.key)].push_back(std::move(subject));
    }
    for (auto& [shard, subjects] : turns)
        probe(*shard, std::move(subjects));
}

void UseProbe::takeIdleTimes(Node& node, const std::shared_ptr<Batch>& batch, const Replies& replies) {
    const double now = clockNow();
    std::vector<std::pair<std::size_t, double>> telling;
    for (std::size_t i = 0; i < replies.size(); ++i) {
        Subject& subject = batch->subjects[i];
        const auto idle = numberIn(replies[i], "OBJECT IDLETIME", node);
        if (!idle) {
            if (!node.info().isReplica)
                subject.use->noteGone(subject.key);
            continue;
        }
        if (isLeftOverFromLfu(*idle, node.info(), now))
            m_evidence.doubts.insert(
                {Doubt::Kind::Untrue, Tr::tr("some idle times cannot be true, as after a switch from an LFU policy")});
        const double usedAt = now - static_cast<double>(*idle);
        if (subject.use->wouldRank(usedAt)) {
            telling.emplace_back(i, usedAt);
        } else {
            subject.use->noteUnranked(usedAt);
            subject.usedAt = std::max(subject.usedAt, usedAt);
        }
    }
    confirm(node, batch, std::move(telling));
}

void UseProbe::confirm(Node& node, const std::shared_ptr<Batch>& batch,
                       std::vector<std::pair<std::size_t, double>> uses) {
    if (uses.empty()) {
        batch->nodeAnswered();
        return;
    }
    Commands commands;
    for (const auto& [index, usedAt] : uses)
        commands.add({"OBJECT", "REFCOUNT", batch->subjects[index].key});
    const std::size_t work = uses.size();
    node.enqueue(std::move(commands), work, [this, &node, batch, uses = std::move(uses)](const Replies& replies) {
        constexpr std::int64_t sharedObject = std::numeric_limits<std::int32_t>::max();
        for (std::size_t i = 0; i < replies.size(); ++i) {
            if (numberIn(replies[i], "OBJECT REFCOUNT", node) == sharedObject)
                continue;
            Subject& subject = batch->subjects[uses[i].first];
            subject.use->note(subject.key, uses[i].second);
            subject.usedAt = std::max(subject.usedAt, uses[i].second);
        }
        batch->nodeAnswered();
    });
}

std::optional<std::int64_t> UseProbe::numberIn(const Reply& reply, const char* command, const Node& node) {
    if (m_server.noteRedirect(reply)) {
        m_evidence.doubts.insert({Doubt::Kind::Gap, m_server.gap().value()});
    } else if (reply.isDenial()) {
        m_evidence.doubts.insert({Doubt::Kind::Unrecorded, Tr::tr("the server does not allow %1").arg(command)});
    } else if (reply.isError() && reply.text().find("LFU") != BytesView::npos) {
        m_evidence.doubts.insert({Doubt::Kind::Unrecorded, Tr::tr("the policy has been switched to LFU")});
    } else if (reply.isError()) {
        reply.fail(command);
    } else if (reply.isNil() && !node.info().isReplica) {
        m_server.ownReads().noteVanishedKey();
    }
    return reply.integer();
}

} // namespace tidemark
