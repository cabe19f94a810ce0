#include "core/census/key_probe.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/circumstances.h"

namespace tidemark {
namespace {

struct Command {
    const char* title;
    BytesView verb;
    BytesView subject;
};
// By question.
constexpr std::array<Command, 6> probeCommands{{{"MEMORY USAGE", "MEMORY", "USAGE"},
                                                {"PTTL", "PTTL", ""},
                                                {"TYPE", "TYPE", ""},
                                                {"OBJECT REFCOUNT", "OBJECT", "REFCOUNT"},
                                                {"OBJECT IDLETIME", "OBJECT", "IDLETIME"},
                                                {"OBJECT FREQ", "OBJECT", "FREQ"}}};

// MEMORY USAGE goes by some of a collection's elements, and blocks the server while it looks. Nothing that leaves the
// idle time alone says how many there are, but each takes some bytes, so a small size shows that it saw them all.
constexpr BytesView firstSamples = "128";
constexpr BytesView mostSamples = "16384";
constexpr std::int64_t leastElementBytes = 16;
constexpr std::int64_t seenWholeAtFirst = 128 * leastElementBytes;
constexpr std::int64_t seenWholeAtMost = 16384 * leastElementBytes;

} // namespace

struct KeyProbe::Batch {
    Keys keys;
    Done done;
    std::size_t unanswered = 0;

    void noteAnswer() {
        if (--unanswered == 0)
            done(keys);
    }
};

void ProbedKey::noteUse() const {
    if (isGone)
        usage->recent.noteGone(name);
    if (usedAt != never)
        usage->noteUse(name, hash, usedAt);
    if (counter) {
        usage->warm = usage->warm.value_or(false) || counter > 0;
        usage->hottest = std::max(usage->hottest, *counter);
    }
}

void KeyProbe::askAbout(const ProbedKey& key, std::size_t index, const ServerInfo& node, bool isPrimary, Asked& asked) {
    const bool traits = key.asks.traits && isPrimary;
    const bool counts = node.policy.ends_with("-lfu");
    const bool use = key.asks.use && (counts || node.policyRecordsReads());
    // In this order, since each answer is read in the light of those before it.
    for (const auto& [question, wanted] :
         {std::pair{Question::Size, key.asks.size && isPrimary},
          {Question::Ttl, traits},
          {Question::Type, traits},
          {Question::Sharing, node.sharesIntegers && (traits || (use && !key.asks.trustsUse))},
          {counts ? Question::Counter : Question::Idle, use}})
        if (wanted)
            asked.emplace_back(index, question);
}

void KeyProbe::probe(Shard& shard, Keys keys, const Done& done) {
    // A slice is bounded by its commands, of which a key may need several.
    const std::size_t most = shard.primary->pacer().sliceKeys() * 5 / 4;
    Asked asked;
    auto first = keys.begin();
    for (auto key = keys.begin(); key != keys.end();) {
        askAbout(*key++, 0, shard.primary->info(), true, asked);
        if (asked.size() >= most || key == keys.end()) {
            send(shard, Keys(std::make_move_iterator(first), std::make_move_iterator(key)), done);
            first = key;
            asked.clear();
        }
    }
}

void KeyProbe::send(Shard& shard, Keys keys, const Done& done) {
    const auto batch = std::make_shared<Batch>(Batch{std::move(keys), done});
    for (Node* node : shard.nodes()) {
        const bool isPrimary = node == shard.primary.get();
        Asked asked;
        for (std::size_t i = 0; i < batch->keys.size(); ++i)
            askAbout(batch->keys[i], i, node->info(), isPrimary, asked);
        if (asked.empty())
            continue;
        Commands commands;
        for (const auto& [index, question] : asked) {
            const Command& command = probeCommands.at(static_cast<std::size_t>(question));
            if (question == Question::Size)
                commands.add({command.verb, command.subject, batch->keys[index].name, "SAMPLES", firstSamples});
            else if (command.subject.empty())
                commands.add({command.verb, batch->keys[index].name});
            else
                commands.add({command.verb, command.subject, batch->keys[index].name});
        }
        ++batch->unanswered;
        const std::size_t work = asked.size();
        node->enqueue(std::move(commands), work,
                      [this, node, isPrimary, batch, asked = std::move(asked)](const Replies& replies) {
                          takeAnswers(batch->keys, asked, replies, node->info(), isPrimary);
                          if (isPrimary)
                              lookAgainAtLargeKeys(*node, batch);
                          batch->noteAnswer();
                      });
    }
    if (batch->unanswered == 0)
        done(batch->keys);
}

void KeyProbe::lookAgainAtLargeKeys(Node& primary, const std::shared_ptr<Batch>& batch) {
    Commands commands;
    std::vector<ProbedKey*> untyped;
    for (ProbedKey& key : batch->keys) {
        if (!key.asks.size || key.asks.roughSize || key.isGone || key.bytes < seenWholeAtFirst)
            continue;
        if (!key.traits)
            commands.add({"TYPE", untyped.emplace_back(&key)->name});
        else if (key.traits->type != "string")
            measureCollection(primary, batch, key);
    }
    if (untyped.empty())
        return;
    ++batch->unanswered;
    primary.enqueue(std::move(commands), untyped.size(), [this, &primary, batch, untyped](const Replies& replies) {
        for (std::size_t i = 0; i < untyped.size(); ++i) {
            if (replies[i].text() == "none")
                m_server.ownReads().noteVanishedKey();
            else if (replies[i].text() != "string")
                measureCollection(primary, batch, *untyped[i]);
        }
        batch->noteAnswer();
    });
}

void KeyProbe::measureCollection(Node& primary, const std::shared_ptr<Batch>& batch, ProbedKey& key) {
    constexpr std::int64_t bytesForOneKeysWork = 600;
    constexpr double leastMargin = 0.02;
    key.isCollection = true;
    ++batch->unanswered;
    primary.enqueue({"MEMORY", "USAGE", key.name, "SAMPLES", mostSamples},
                    std::min(*key.bytes, seenWholeAtMost) / bytesForOneKeysWork, [batch, &key](const Replies& replies) {
                        const auto first = static_cast<double>(*key.bytes);
                        key.bytes = replies.front().integer().value_or(*key.bytes);
                        // How far the two looks differ shows how uneven it is.
                        if (const auto bytes = static_cast<double>(*key.bytes); key.bytes >= seenWholeAtMost)
                            key.bytesMargin = std::clamp(std::abs(bytes - first) / 2, bytes * leastMargin, bytes / 2);
                        batch->noteAnswer();
                    });
}

void KeyProbe::probeWitnesses(std::size_t most, const std::optional<std::set<GenerationId>>& only, const Done& done) {
    std::vector<std::pair<const RecentUse::Witness*, Usage*>> all;
    for (auto& [id, usage] : m_evidence.generations)
        for (const RecentUse::Witness& witness : usage.recent.witnesses())
            if (!witness.gone && (!only || only->contains(id)))
                all.emplace_back(&witness, &usage);
    std::map<Shard*, Keys> turns;
    for (std::size_t i = 0; i < std::min(most, all.size()); ++i) {
        const auto [witness, usage] = all[m_turn++ % all.size()];
        turns[&m_server.shardOf(witness->key)].push_back(
            {.name = witness->key, .asks = {.use = true}, .hash = witness->hash, .usage = usage});
    }
    for (auto& [shard, keys] : turns)
        probe(*shard, std::move(keys), done);
}

void KeyProbe::takeAnswers(Keys& keys, const Asked& asked, const Replies& replies, const ServerInfo& node,
                           bool isPrimary) {
    constexpr std::int64_t noKey = -2;
    constexpr std::int64_t sharedObject = std::numeric_limits<std::int32_t>::max();
    const double now = clockNow();
    const ProbedKey* shared = nullptr;
    for (std::size_t i = 0; i < replies.size(); ++i) {
        const auto [index, question] = asked[i];
        ProbedKey& key = keys[index];
        const Reply& reply = replies[i];
        const auto number = reply.integer();
        if (reply.isNil() || number == noKey || reply.text() == "none") {
            takeAbsence(key, question, isPrimary);
        } else if (reply.isError() || (!number && question != Question::Type)) {
            takeError(key, question, reply);
        } else if (question == Question::Size) {
            key.bytes = number;
        } else if (question == Question::Ttl) {
            takeTtl(key, *number);
        } else if (question == Question::Type && key.traits) {
            key.traits->type = reply.text();
        } else if (question == Question::Sharing && number == sharedObject) {
            shared = &key;
        } else if (question == Question::Counter && shared != &key) {
            key.counter = std::max(key.counter, number);
        } else if (question == Question::Idle && shared != &key) {
            key.usedAt = std::max(key.usedAt, now - static_cast<double>(*number));
            noteIdleTime(*number, node, now, m_evidence);
        }
        if (shared == &key && key.traits)
            key.traits->isShared = true;
    }
}

void KeyProbe::takeTtl(ProbedKey& key, std::int64_t millis) {
    key.traits = {.expires = millis >= 0};
    key.secondsLeft = millis >= 0 ? std::optional(static_cast<double>(millis) / 1000) : std::nullopt;
}

void KeyProbe::takeAbsence(ProbedKey& key, Question question, bool isPrimary) {
    key.isGone = key.isGone || isPrimary;
    if (isPrimary && question != Question::Size)
        m_server.ownReads().noteVanishedKey();
}

void KeyProbe::takeError(ProbedKey& key, Question question, const Reply& reply) {
    const char* command = probeCommands.at(static_cast<std::size_t>(question)).title;
    const bool aboutTraits = question == Question::Ttl || question == Question::Type;
    if (aboutTraits)
        key.traits.reset();
    if (m_server.noteRedirect(reply))
        m_evidence.doubts.insert({Doubt::Kind::Gap, m_server.gap().value()});
    else if (reply.isDenial() && question == Question::Size) // an ACL may allow some prefixes and not others
        key.sizeDenied = true;
    else if (reply.isDenial())
        m_evidence.doubts.insert({aboutTraits ? Doubt::Kind::Traits : Doubt::Kind::Unrecorded,
                                  Tr::tr("the server does not allow %1").arg(command)});
    else if (reply.text().contains("LFU"))
        m_evidence.doubts.insert({Doubt::Kind::Unrecorded, Tr::tr("the eviction policy has just been switched")});
    else
        reply.fail(command);
}

} // namespace tidemark
