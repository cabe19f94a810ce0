#include "core/connection/known_replicas.h"

#include <algorithm>

namespace tidemark {

std::vector<KnownReplica> withSighting(std::vector<KnownReplica> known, const std::vector<Address>& present,
                                       double now) {
    constexpr double memorySeconds = 3600;
    std::erase_if(known, [now](const KnownReplica& replica) { return now - replica.seenAt > memorySeconds; });
    std::vector<KnownReplica> all;
    std::size_t newcomers = 0;
    for (const Address& address : present) {
        all.push_back({address, now});
        if (const auto same = std::ranges::find(known, address, &KnownReplica::address); same != known.end())
            known.erase(same);
        else
            ++newcomers;
    }
    std::ranges::sort(known, std::greater(), &KnownReplica::seenAt);
    known.resize(known.size() - std::min(known.size(), newcomers));
    all.insert(all.end(), known.begin(), known.end());
    return all;
}

} // namespace tidemark
