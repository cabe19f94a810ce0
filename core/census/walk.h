#pragma once

#include "core/base/progress.h"
#include "core/connection/server.h"

// The two ways to learn key names. Neither resets an idle time or counts as a hit.
namespace tidemark {

using Names = std::span<const BytesView>;
/// Gets one batch of a shard's names, valid during the call. It may queue further work on the shard's nodes.
using NameSink = std::function<void(Shard&, Names)>;

enum class Lanes {
    Several, ///< where the server's cursor is known to split, enough cursors to fill the link
    One,
};

/// The one paced walk over all keys. False if several lanes returned fewer keys than the server has, in which case
/// the caller starts afresh with one.
[[nodiscard]] bool walkKeys(Server& server, Lanes lanes, const NameSink& sink, const ProgressSink& progress);

/// About `count` names drawn at random, with repeats, from each shard in proportion to its keys. None if the server
/// does not allow it.
void drawKeys(Server& server, std::size_t count, const NameSink& sink);

} // namespace tidemark
