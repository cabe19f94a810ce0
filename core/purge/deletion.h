#pragma once

#include "core/census/key_probe.h"
#include "core/census/known_data.h"
#include "core/purge/check.h"
#include "core/purge/doomed_names.h"
#include "core/purge/report.h"
#include "core/purge/subscriber_guard.h"

#include <unordered_set>

namespace tidemark {

/// The rules as they are now. A person may pin a generation or name it current while it is being deleted.
using RulesSource = std::function<Rules()>;

/// The second step of a purge: unlinks exactly the checked names, on the connections that checked them.
///
/// The policy is asked again five times a second, with the rules and the evidence as they are then. Each slice is
/// probed again just before it is unlinked, and each generation's most recently used keys, which a rollback reads
/// first, are watched throughout and go last. In a sweep each key answers for itself.
class Deletion {
public:
    Deletion(Server& server, Check& check, Order order, RulesSource rules, ProgressSink progress);

    /// Throws like any job; purged() stays true to what the server has confirmed.
    void run();
    /// After a stop request: sends nothing more, and collects the answers that are on their way.
    void windDown();

    [[nodiscard]] std::vector<Report::Purged> purged() const;
    [[nodiscard]] const Evidence& evidence() const { return m_picture.keyspace.evidence; }
    /// The generations that came back into use or were protected. The rest of their families stay too.
    [[nodiscard]] const std::vector<Spared>& reprieved() const { return m_reprieved; }
    /// Why the order as a whole could not go on, if that is so.
    [[nodiscard]] const std::optional<QString>& refusal() const { return m_refusal; }

private:
    enum class Phase { Deleting, Paused, Halted };

    [[nodiscard]] bool sweeps() const { return m_order.kind == Order::Kind::Sweep; }
    bool feed(Shard& shard);
    [[nodiscard]] bool hasNamesLeft() const;
    void probeThenUnlink(Shard& shard, std::size_t generation, std::vector<Bytes> names);
    void unlink(Shard& shard, std::size_t generation, std::vector<Bytes> names);
    void noteUses(const KeyProbe::Keys& keys);
    void lookAround();
    /// A fork may have hidden a rollback, until the deployed generation is seen in use after it.
    void lookForTraffic();
    void rejudge();
    void halt();

    Server& m_server;
    Check& m_check;
    Order m_order;
    RulesSource m_rules;
    ProgressSink m_progress;
    Picture& m_picture; ///< the check's, with what has been seen and ruled since
    Rules m_checkedRules;
    double m_checkedTrust;
    KeyProbe m_probe;

    KnownData m_knownData;
    std::unordered_set<Bytes> m_witnesses;
    std::map<const Shard*, DoomedNames> m_names;
    std::map<const Shard*, SubscriberGuard> m_subscribers;
    std::vector<std::int64_t> m_removed; ///< by generation
    Progress m_done;
    std::vector<Spared> m_reprieved;
    std::optional<QString> m_refusal;
    Phase m_phase = Phase::Deleting;
    ProbedKey::Questions m_questions;
    bool m_oneKeyToACommand;
    /// All that the policy was last asked with, apart from the keys' use.
    using Grounds = std::tuple<Rules, QString, double, std::map<Bytes, Bytes>>;
    std::optional<Grounds> m_judged;
    std::size_t m_doubtsJudged = 0;
    double m_nextLook = 0;
};

} // namespace tidemark
