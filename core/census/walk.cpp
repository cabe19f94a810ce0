#include "core/census/walk.h"

#include "core/census/shard_walk.h"
#include "core/layout/keep.h"

#include <cmath>

namespace tidemark {

bool walkKeys(Server& server, Lanes lanes, const NameSink& sink, const ProgressSink& progress,
              const NameFilter& filter) {
    std::map<const Shard*, ShardWalk> walks;
    for (Shard& shard : server.shards())
        walks.try_emplace(&shard, shard, lanes, sink, filter.glob);
    server.run([&](Shard& shard) {
        if (!walks.at(&shard).feed())
            return false;
        if (progress) {
            Progress now{.total = std::llround(static_cast<double>(server.keyCount()) * filter.share.value)};
            for (const auto& [walked, walk] : walks)
                now.done += walk.seen();
            progress(now);
        }
        return true;
    });
    server.refreshInfo();
    const double least = filter.share.value - 2 * filter.share.margin.value_or(1);
    return std::ranges::all_of(walks, [least](const auto& entry) { return entry.second.covered(least); });
}

NameFilter filterFor(Server& server, const std::vector<Layout>& layouts) {
    constexpr std::int64_t fewestKeys = 100'000;
    constexpr std::size_t draws = 400;
    constexpr double worthIt = 0.6;
    BytesView start = layouts.front().start();
    for (const Layout& layout : layouts)
        start = start.substr(0, std::ranges::mismatch(start, layout.start()).in1 - start.begin());
    // In a cluster, hash tags can give a node any share.
    if (start.empty() || server.keyCount() < fewestKeys || server.info().isCluster)
        return {};
    std::int64_t drawn = 0;
    std::int64_t matching = 0;
    drawKeys(server, draws, [&](Shard&, Names names) {
        drawn += std::ssize(names);
        matching += std::ranges::count_if(names, [start](BytesView name) { return name.starts_with(start); });
    });
    const Figure share = shareOf(1, matching, drawn, true);
    return drawn > 0 && share.value < worthIt ? NameFilter{globOf(start) + '*', share} : NameFilter();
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
