#include "core/purge/purge.h"

#include "core/base/failure.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/purge/attempt.h"

#include <cmath>

namespace tidemark {
namespace {

/// Waits for the Sentinels to name a primary that answers and is not the one in `old`.
bool awaitNewPrimary(const Target& target, const ServerInfo& old, const std::stop_token& stop) {
    constexpr double failoverSeconds = 45;
    for (const double deadline = clockNow() + failoverSeconds; clockNow() < deadline; waitFor(0.25, stop)) {
        try {
            const Server server(target, stop);
            if (server.info().runId != old.runId)
                return true;
            if (server.info().replicas.size() >= old.replicas.size())
                return false; // it was only the link
        } catch (const Failure&) {
            continue; // the old one is down, and the Sentinels have yet to agree
        }
    }
    return false;
}

/// Checks everything again on the new primary, and removes what the first round was meant to.
Report resumeAfterFailover(PurgeRequest request, Report first, const Plan& plan, const std::stop_token& stop) {
    request.order = {.kind = request.order.kind == Order::Kind::Dead ? Order::Kind::Dead : Order::Kind::Force};
    for (const Generation& generation : plan.doomed)
        request.order.versions.insert(generation.version);
    request.trustedSince = clockNow();
    bool allDoomed = true;
    request.approve = [](const Check&) { return true; }; // they have been agreed to
    request.inspect = [&](const Check& check) {
        // Deletions that the old primary confirmed, and never passed on, did not happen.
        for (Report::Purged& purged : first.purged) {
            const Generation* left = check.picture.find(purged.version);
            const double checked =
                std::ranges::find(plan.doomed, purged.version, &Generation::version)->measure.keys.value;
            const auto gone = std::clamp<std::int64_t>(
                std::llround(checked - (left != nullptr ? left->measure.keys.value : 0)), 0, purged.keys);
            if (purged.bytes)
                *purged.bytes *= static_cast<double>(gone) / static_cast<double>(purged.keys);
            purged.keys = gone;
        }
        allDoomed = std::ranges::none_of(
            check.plan.spared, [&](const Spared& spared) { return request.order.versions.contains(spared.version); });
    };
    const Report second = attemptPurge(request, stop);
    first.append(second);
    // The old primary is not a replica yet, which alone makes everything unsure.
    if (first.end == Report::End::Refused || (first.end == Report::End::Done && !allDoomed)) {
        first.end = Report::End::Stopped;
        first.why = Tr::tr("There has been a failover, and the new primary has no trace of earlier reads: run it again "
                           "after the quiet period.");
    }
    return first;
}

} // namespace

Report purge(const PurgeRequest& request, const std::stop_token& stop) {
    std::optional<std::pair<Plan, ServerInfo>> approved;
    PurgeRequest watched = request;
    watched.approve = [&](const Check& check) {
        if (request.approve(check))
            approved.emplace(check.plan, check.picture.server.info);
        return approved.has_value();
    };
    Report report = attemptPurge(watched, stop);
    if (request.target.sentinels.empty() || report.end != Report::End::Failed || !approved ||
        approved->first.doomed.empty())
        return report;
    try {
        return awaitNewPrimary(request.target, approved->second, stop)
                   ? resumeAfterFailover(request, report, approved->first, stop)
                   : report;
    } catch (const Cancelled&) {
        return report;
    }
}

} // namespace tidemark
