#include "core/purge/fork_wait.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/circumstances.h"

#include <cmath>

namespace tidemark {

double awaitEndOfFork(Server& server, const ProgressSink& progress) {
    constexpr double mostOwed = 3;
    constexpr double longest = 1800;
    constexpr double poll = 0.1;
    // Seconds with no fork that have yet to pass. They need not be in one piece, so frequent saves stop nothing.
    double owed = 0;
    for (const Node* node : server.nodes())
        if (node->info().lastForkSeconds >= 2)
            owed = std::max(owed, mostOwed - node->info().sinceLastFork);
    const double start = clockNow();
    double hiddenUntil = never;
    for (double longestFork = -1;; server.refreshInfo()) {
        bool forking = false;
        for (const Node* node : server.nodes()) {
            forking = forking || node->info().isForking;
            hiddenUntil = std::max(hiddenUntil, forkHidReadsUntil(node->info()).value_or(never));
            if (node->info().isForking && node->info().runningForkSeconds > longestFork) {
                longestFork = node->info().runningForkSeconds;
                owed = std::max(owed, std::min(longestFork + 1, mostOwed));
            }
        }
        if (!forking && owed <= 0)
            return hiddenUntil;
        if (clockNow() - start > longest)
            throw Failure(
                Tr::tr("A background save has hidden reads for half an hour: run it again when that has ended."),
                Failure::Kind::Refusal);
        progress({.step = Progress::Step::AwaitingFork, .done = std::llround(clockNow() - start)});
        waitFor(poll, server.stop());
        owed -= forking ? 0 : poll;
    }
}

std::int64_t forkCountOf(const Server& server) {
    std::int64_t forks = 0;
    for (const Node* node : server.nodes())
        forks += node->info().forks;
    return forks;
}

} // namespace tidemark
