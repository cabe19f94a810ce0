#include "core/census/shard_walk.h"

#include "core/base/wait.h"

#include <bit>

namespace tidemark {

ShardWalk::ShardWalk(Shard& shard, Lanes lanes, NameSink sink, Bytes glob)
    : m_shard(shard), m_sink(std::move(sink)), m_glob(std::move(glob)), m_keysAtStart(shard.primary->keyCount()) {
    constexpr std::size_t leastPagesPerLane = 4;
    Node& node = *shard.primary;
    const auto pages = static_cast<std::size_t>(m_keysAtStart) / node.pacer().sliceKeys();
    const std::size_t count = std::min(std::bit_ceil(node.pacer().depth()), std::bit_floor(pages / leastPagesPerLane));
    m_cursor = lanes == Lanes::Several && count > 1 ? node.info().cursor : Cursor::Unknown;
    if (m_cursor == Cursor::SlotBySlot) {
        splitBySlot(count);
    } else {
        m_mask = m_cursor == Cursor::Unknown ? 0 : count - 1;
        for (std::uint64_t lane = 0; lane <= m_mask; ++lane)
            m_ready.push_back({.cursor = lane});
    }
    m_lanesLeft = m_ready.size();
}

bool ShardWalk::feed() {
    if (m_ready.empty())
        return false;
    const Lane lane = m_ready.front();
    m_ready.pop_front();
    Node& node = *m_shard.primary;
    if (const double now = clockNow(); now >= m_nextInfo) { // the pacer follows load and memory by it
        m_nextInfo =
            now +
            std::clamp(static_cast<double>(node.pacer().sliceKeys()) * node.pacer().secondsPerKey() * 100, 0.05, 2.0);
        for (Node* each : m_shard.nodes())
            each->enqueueInfo();
    }
    const std::size_t count = node.pacer().sliceKeys();
    const Bytes cursor = std::to_string(lane.cursor);
    const Bytes most = std::to_string(count);
    node.enqueue(m_glob.empty() ? Commands{"SCAN", cursor, "COUNT", most}
                                : Commands{"SCAN", cursor, "COUNT", most, "MATCH", m_glob},
                 count, [this, lane](const Replies& replies) { takePage(lane, replies.front()); });
    return true;
}

bool ShardWalk::covered(double share) const {
    constexpr double allowance = 0.98; // keys expire and are deleted during the walk
    const auto lasting = std::min(m_keysAtStart, m_shard.primary->keyCount());
    return m_cursor == Cursor::Unknown ||
           static_cast<double>(m_seen) >= static_cast<double>(lasting) * allowance * share;
}

void ShardWalk::splitBySlot(std::size_t count) {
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

void ShardWalk::takePage(Lane lane, const Reply& reply) {
    auto page = reply.page();
    if (!page)
        reply.fail("SCAN");
    const bool last = page->cursor == 0 || (page->cursor & m_mask) != (lane.cursor & m_mask) ||
                      std::cmp_greater_equal(page->cursor % slotCount, lane.endSlot);
    m_lanesLeft -= last ? 1 : 0;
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

} // namespace tidemark
