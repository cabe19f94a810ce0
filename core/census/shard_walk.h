#pragma once

#include "core/census/walk.h"

#include <unordered_set>

namespace tidemark {

/// Walks one shard in lanes, each a cursor that covers its own part of the keyspace. Where the cursor counts in
/// reversed binary, it keeps its low bits until that part is exhausted, and a lane takes one value of those bits.
/// Where it goes slot by slot, the slot is its low 14 bits, and a lane takes a run of slots.
class ShardWalk {
public:
    /// With a glob, the server sends only the names that match it.
    ShardWalk(Shard& shard, Lanes lanes, NameSink sink, Bytes glob = {});

    /// Asks for one more page. False while every lane waits for its last, and at the end.
    bool feed();
    [[nodiscard]] bool isOver() const { return m_lanesLeft == 0; }
    [[nodiscard]] std::int64_t seen() const { return m_seen; }
    /// Whether it has seen about this share of the shard's keys, or did not rely on lanes.
    [[nodiscard]] bool covered(double share) const;

private:
    using Cursor = ServerInfo::Cursor;
    struct Lane {
        std::uint64_t cursor = 0;
        int page = 0;
        int endSlot = slotCount;
    };

    void splitBySlot(std::size_t count);
    void takePage(Lane lane, const Reply& reply);

    Shard& m_shard;
    NameSink m_sink;
    Bytes m_glob;
    std::int64_t m_keysAtStart;
    Cursor m_cursor = Cursor::Unknown;
    std::uint64_t m_mask = 0;
    std::deque<Lane> m_ready;
    std::size_t m_lanesLeft = 0;
    std::unordered_set<std::size_t> m_atLaneEnds;
    std::int64_t m_seen = 0;
    double m_nextInfo = 0;
};

} // namespace tidemark
