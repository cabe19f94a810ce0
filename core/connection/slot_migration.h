#pragma once

#include "core/connection/node.h"

namespace tidemark {

/// Whether slots are moving to or from this node by atomic migration, which leaves no mark in CLUSTER NODES. Blocks;
/// only while the node is idle. Where the question is denied, its latest INFO has to do.
bool isMigratingSlots(Node& node);

} // namespace tidemark
