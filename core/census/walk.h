#pragma once

#include "core/base/progress.h"
#include "core/connection/server.h"
#include "core/layout/layout.h"
#include "core/model/figure.h"

// The two ways to learn key names. Neither resets an idle time or counts as a hit.
namespace tidemark {

using Names = std::span<const BytesView>;
/// Gets one batch of a shard's names, valid during the call. It may queue further work on the shard's nodes.
using NameSink = std::function<void(Shard&, Names)>;

enum class Lanes {
    Several, ///< where the server's cursor is known to split, enough cursors to fill the link
    One,
};

/// Has the server leave out the names that cannot matter.
struct NameFilter {
    Bytes glob;
    Figure share{1}; ///< of the keys, that match it
};

/// For the keys of these layouts, where they are few enough among the others for a filter to help. Blocks.
NameFilter filterFor(Server& server, const std::vector<Layout>& layouts);

/// The one paced walk over all keys. False if several lanes returned fewer keys than the server has, in which case
/// the caller starts afresh with one.
[[nodiscard]] bool walkKeys(Server& server, Lanes lanes, const NameSink& sink, const ProgressSink& progress,
                            const NameFilter& filter = {});

/// About `count` names drawn at random, with repeats, from each shard in proportion to its keys. None if the server
/// does not allow it.
void drawKeys(Server& server, std::size_t count, const NameSink& sink);

} // namespace tidemark
