#pragma once

#include "core/connection/target.h"

namespace tidemark {

constexpr int slotCount = 16384;

int slotOf(BytesView key);

/// One node's view of its cluster, from CLUSTER NODES.
struct ClusterMap {
    struct Member {
        Bytes id;
        Address address; ///< the host is empty where the node does not know it
        QString hostName;
        Bytes primaryId; ///< empty for a primary
        bool isMyself = false;
        bool hasFailed = false;
        double unixTimeHeard = 0;                    ///< when it last answered
        std::vector<std::pair<int, int>> slotRanges; ///< first and last

        [[nodiscard]] int ownedSlots() const;
    };

    std::vector<Member> members; ///< primaries that own slots first, by their lowest slot
    bool isResharding = false;   ///< only the two nodes that a slot moves between say so

    [[nodiscard]] const Member* myself() const;
    /// Changes whenever a slot changes hands, by resharding or by failover.
    [[nodiscard]] Bytes ownership() const;
};

/// Lines that cannot be read are skipped, which leaves their slots unowned. So is a second claim to a slot.
ClusterMap parseClusterNodes(BytesView text);

} // namespace tidemark
