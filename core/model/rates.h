#pragma once

#include "core/connection/server_info.h"

#include <deque>

namespace tidemark {

/// Per second, with Tidemark's own probes taken out. Empty where the server does not say, or it is too early.
struct Rates {
    std::optional<double> hits, misses, expired, evicted, refusedWrites;
    std::optional<double> keyGrowth, memoryGrowth;

    [[nodiscard]] std::optional<double> reads() const;
    [[nodiscard]] std::optional<double> hitRatio() const;
};

/// Works out rates from differences between polls. A restart or a counter reset starts it afresh.
class RateMeter {
public:
    /// `ownHits` and `ownMisses` are running totals of reads that are ours, beyond the probes in `info`.
    void add(const ServerInfo& info, int database, std::int64_t ownHits = 0, std::int64_t ownMisses = 0);

    /// Over about the last `seconds`, up to ten minutes.
    [[nodiscard]] Rates over(double seconds) const;
    /// What to compare the present ratio with: the best of the last ten minutes, or at first the server's own total.
    [[nodiscard]] std::optional<double> usualHitRatio() const;

private:
    struct Poll {
        double at = 0;
        Bytes runId;
        ServerInfo::Counters counters;
        std::int64_t ownHits = 0;
        std::int64_t ownMisses = 0;
        std::int64_t keys = 0;
        std::optional<std::int64_t> used;
    };
    std::deque<Poll> m_polls;
};

} // namespace tidemark
