#pragma once

#include "core/census/shard_walk.h"
#include "core/purge/check.h"

#include <deque>

namespace tidemark {

/// Hands out the names that a check has found on one shard, a slice at a time, longest idle generation first. Where
/// the check could not store them, it walks the shard again for them.
class DoomedNames {
public:
    struct Slice {
        std::size_t generation = 0; ///< in the plan
        std::vector<Bytes> names;
    };

    /// Takes the check's lists. `last` are names to hold back until the rest of their generation has gone.
    DoomedNames(Shard& shard, Check& check, const Order& order, const std::unordered_set<Bytes>& last);
    Q_DISABLE_COPY_MOVE(DoomedNames)
    ~DoomedNames() = default;

    /// Of a generation that is still among `wanted`. Empty if there is none just now.
    std::optional<Slice> next(const std::set<GenerationId>& wanted);
    /// Asks the server for more, if they are to be found again. True if it did.
    bool refill() { return m_walk && m_walk->feed(); }
    void putBack(Slice slice) { m_lots.push_front({.generation = slice.generation, .ready = std::move(slice.names)}); }
    [[nodiscard]] bool isEmpty() const { return m_lots.empty() && (!m_walk || m_walk->isOver()); }

private:
    struct Lot {
        std::size_t generation = 0;
        NameSpool::List list;
        std::vector<Bytes> ready;
        std::vector<Bytes> last;
    };

    void takeFound(Names names);

    Shard& m_shard;
    Check& m_check;
    const Order& m_order;
    const std::unordered_set<Bytes>& m_last;
    std::deque<Lot> m_lots;
    std::map<GenerationId, std::size_t> m_places; ///< in the plan, for names that are found again
    std::optional<ShardWalk> m_walk;
};

} // namespace tidemark
