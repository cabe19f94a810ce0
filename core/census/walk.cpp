#include "core/census/walk.h"

#include "core/base/wait.h"

#include <bit>
#include <cmath>
#include <unordered_set>

namespace tidemark {
namespace {

/// Walks one shard in lanes, each a cursor that covers its own part of the keyspace. Where the cursor counts in
/// reversed binary, it keeps its low bits until that part is exhausted, and a lane takes one value of those bits.
/// Where it goes slot by slot, the slot is its low 14 bits, and a lane takes a run of slots.
class ShardWalk {
public:
    ShardWalk(Shard& shard, Lanes lanes, const NameSink& sink)
        : m_shard(shard), m_sink(sink), m_keysAtStart(shard.primary->keyCount()) {
        constexpr std::size_t leastPagesPerLane = 4;
        Node& node = *shard.primary;
        const auto pages = static_cast<std::size_t>(m_keysAtStart) / node.pacer().sliceKeys();
        const std::size_t count =
            std::min(std::bit_ceil(node.pacer().depth()), std::bit_floor(pages / leastPagesPerLane));
        m_cursor = lanes == Lanes::Several && count > 1 ? node.info().cursor : Cursor::Unknown;
        if (m_cursor == Cursor::SlotBySlot) {
            splitBySlot(count);
            return;
        }
        m_mask = m_cursor == Cursor::Unknown ? 0 : count - 1;
        for (std::uint64_t lane = 0; lane <= m_mask; ++lane)
            m_ready.push_back({.cursor = lane});
    }

    bool feed() {
        if (m_ready.empty())
            return false;
        const Lane lane = m_ready.front();
        m_ready.pop_front();
        Node& node = *m_shard.primary;
        if (const double now = clockNow(); now >= m_nextInfo) { // the pacer follows load and memory by it
            m_nextInfo =
                now + std::clamp(static_cast<double>(node.pacer().sliceKeys()) * node.pacer().secondsPerKey() * 100,
                                 0.05, 2.0);
            for (Node* each : m_shard.nodes())
                each->enqueueInfo();
        }
        const std::size_t count = node.pacer().sliceKeys();
        node.enqueue({"SCAN", std::to_string(lane.cursor), "COUNT", std::to_string(count)}, count,
                     [this, lane](const Replies& replies) { takePage(lane, replies.front()); });
        return true;
    }

    [[nodiscard]] std::int64_t seen() const { return m_seen; }

    [[nodiscard]] bool covered() const {
        constexpr double allowance = 0.98; // keys expire and are deleted during the walk
        const auto lasting = std::min(m_keysAtStart, m_shard.primary->keyCount());
        return m_cursor == Cursor::Unknown || static_cast<double>(m_seen) >= static_cast<double>(lasting) * allowance;
    }

private:
    using Cursor = ServerInfo::Cursor;
    struct Lane {
        std::uint64_t cursor = 0;
        int page = 0;
        int endSlot = slotCount;
    };

    void splitBySlot(std::size_t count) {
        std::vector<int> owned;
        for (const auto& [first, last] : m_shard.slotRanges)
            for (int slot = first; slot <= last; ++slot)
                owned.push_back(slot);
        m_ready.emplace_back();
        count = std::min(count, owned.size());
        for (std::size_t lane = 1; lane < count; ++lane) {
            m_ready.back().endSlot = owned[lane * owned.size() / count];
            m_ready.push_back({.cursor = static_cast<std::uint64_t>(m_ready.back().endSlot)});
        }
    }

    void takePage(Lane lane, const Reply& reply) {
        auto page = reply.page();
        if (!page)
            reply.fail("SCAN");
        const bool last = page->cursor == 0 || (page->cursor & m_mask) != (lane.cursor & m_mask) ||
                          static_cast<int>(page->cursor % slotCount) >= lane.endSlot;
        if (!last)
            m_ready.push_back({.cursor = page->cursor, .page = lane.page + 1, .endSlot = lane.endSlot});
        // A lane's last page runs on into the first pages of the next lane.
        if (m_cursor == Cursor::SlotBySlot && last)
            std::erase_if(page->keys, [&](BytesView key) { return slotOf(key) >= lane.endSlot; });
        if (m_mask != 0 && (last || lane.page < 2))
            std::erase_if(page->keys,
                          [this](BytesView key) { return !m_atLaneEnds.insert(std::hash<BytesView>()(key)).second; });
        if (page->keys.empty())
            return;
        double bytes = 0;
        for (const BytesView key : page->keys)
            bytes += static_cast<double>(key.size());
        for (Node* node : m_shard.nodes())
            node->pacer().noteNameLength(bytes / static_cast<double>(page->keys.size()));
        m_seen += std::ssize(page->keys);
        m_sink(m_shard, page->keys);
    }

    Shard& m_shard;
    const NameSink& m_sink;
    std::int64_t m_keysAtStart;
    Cursor m_cursor = Cursor::Unknown;
    std::uint64_t m_mask = 0;
    std::deque<Lane> m_ready;
    std::unordered_set<std::size_t> m_atLaneEnds;
    std::int64_t m_seen = 0;
    double m_nextInfo = 0;
};

} // namespace

bool walkKeys(Server& server, Lanes lanes, const NameSink& sink, const ProgressSink& progress) {
    std::map<const Shard*, ShardWalk> walks;
    for (Shard& shard : server.shards())
        walks.try_emplace(&shard, shard, lanes, sink);
    server.run([&](Shard& shard) {
        if (!walks.at(&shard).feed())
            return false;
        if (progress) {
            Progress now{.total = server.keyCount()};
            for (const auto& [walked, walk] : walks)
                now.done += walk.seen();
            progress(now);
        }
        return true;
    });
    server.refreshInfo();
    return std::ranges::all_of(walks, [](const auto& entry) { return entry.second.covered(); });
}

void drawKeys(Server& server, std::size_t count, const NameSink& sink) {
    const double share = static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(1, server.keyCount()));
    for (Shard& shard : server.shards()) {
        Node& node = *shard.primary;
        auto left = static_cast<std::size_t>(std::llround(share * static_cast<double>(node.keyCount())));
        while (left > 0) {
            constexpr std::size_t keysTouchedPerDraw = 3;
            const std::size_t draws = std::min(left, node.pacer().sliceKeys() / keysTouchedPerDraw + 1);
            left -= draws;
            Commands commands;
            for (std::size_t i = 0; i < draws; ++i)
                commands.add({"RANDOMKEY"});
            node.enqueue(std::move(commands), draws * keysTouchedPerDraw, [&sink, &shard](const Replies& replies) {
                std::vector<BytesView> names;
                for (const Reply& reply : replies) {
                    if (reply.isError() && !reply.isDenial())
                        reply.fail("RANDOMKEY");
                    if (!reply.isError() && !reply.isNil())
                        names.push_back(reply.text());
                }
                sink(shard, names);
            });
        }
    }
    server.run();
}

} // namespace tidemark
