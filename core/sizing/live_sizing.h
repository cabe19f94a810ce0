#pragma once

#include "core/model/picture.h"
#include "core/sizing/past.h"
#include "core/sizing/sizing.h"

namespace tidemark {

/// The inputs that a live server gives. Its "generation" is one of each family, added up.
struct LiveSizing {
    SizingInput input;
    Bytes version;          ///< of the largest
    double nodeShare = 1;   ///< the most of it that one node holds; all figures are for such a node
    double deployBytes = 0; ///< a new generation for each of the families that deploy together
    double growth = 0;      ///< what the current generations would add on reaching their families' largest
    QString basis;          ///< "v43, the largest generation on the server"
};

/// Keys are being added to its database fast enough to make the caches there 2% larger within a minute.
bool isWarmingUp(const Picture& picture, const Generation& generation);

/// The lowest of the nodes' limits.
std::optional<std::int64_t> limitPerNode(const Picture& picture);

std::optional<LiveSizing> sizeFromServer(const Picture& picture, const Past& past);

} // namespace tidemark
