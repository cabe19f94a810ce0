#pragma once

#include "core/census/use_probe.h"
#include "core/purge/check.h"
#include "core/purge/report.h"

#include <unordered_set>

namespace tidemark {

/// The rules as they are now. A person may pin a generation or name it current while it is being deleted.
using RulesSource = std::function<Rules()>;

/// The second step of a purge: unlinks exactly the checked names, on the connections that checked them.
///
/// Unless the order skips the idle check, each slice is probed again just before it is unlinked, and each
/// generation's most recently used keys, which a rollback reads first, are watched throughout and go last.
class Deletion {
public:
    Deletion(Server& server, Check& check, Order order, RulesSource rules, ProgressSink progress);

    /// Throws like any job; purged() stays true to what the server has confirmed.
    void run();
    /// After a stop request: sends nothing more, and collects the answers that are on their way.
    void windDown();

    [[nodiscard]] std::vector<Report::Purged> purged() const;
    /// The generation that came back into use or was named, if one did.
    [[nodiscard]] const std::optional<Spared>& reprieve() const { return m_reprieve; }

private:
    /// One generation's keys on one shard.
    struct Lot {
        std::size_t generation = 0; ///< in the plan
        NameSpool::List* list = nullptr;
        std::vector<Bytes> ready;
        std::vector<Bytes> witnesses;
    };

    bool feed(Shard& shard);
    std::vector<Bytes> nextSlice(Lot& lot, std::size_t most);
    void probeThenUnlink(Shard& shard, std::size_t generation, std::vector<Bytes> names);
    void unlink(Shard& shard, std::size_t generation, const std::vector<BytesView>& names);
    void unlinkNow(Shard& shard, std::size_t generation, const std::vector<BytesView>& names);
    void lookAround();
    void rejudge();
    void halt();

    Server& m_server;
    Check& m_check;
    Order m_order;
    RulesSource m_rules;
    ProgressSink m_progress;
    Picture m_picture; ///< the check's, with what has been seen and ruled since
    UseProbe m_probe;

    std::map<const Shard*, std::deque<Lot>> m_lots;
    std::unordered_set<Bytes> m_witnesses;
    std::vector<std::int64_t> m_removed; ///< by generation
    Progress m_done;
    std::optional<Spared> m_reprieve;
    bool m_halted = false;
    double m_nextLook = 0;
};

} // namespace tidemark
