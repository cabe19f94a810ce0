#include "core/purge/purge.h"

#include "core/base/failure.h"
#include "core/base/format.h"
#include "core/base/log.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/model/wording.h"
#include "core/verdict/policy.h"

#include <QScopeGuard>

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

QString incompleteText(const QString& gap) {
    return Tr::tr("The purge is incomplete, because %1.").arg(gap);
}

void deleteChecked(Server& server, Check& check, const PurgeRequest& request, Report& report) {
    Deletion deletion(server, check, request.order, request.rules, request.progress);
    const auto record = qScopeGuard([&] {
        report.purged = deletion.purged();
        request.learn(deletion.evidence());
    });
    try {
        deletion.run();
    } catch (const Cancelled&) {
        report.end = Report::End::Cancelled;
        deletion.windDown();
    }
    if (deletion.refusal() || !deletion.reprieved().empty()) {
        report.end = Report::End::Stopped;
        report.why = deletion.refusal().value_or(QString());
        for (const Spared& spared : deletion.reprieved() | std::views::take(1))
            report.why = Tr::tr("%1 is now %2: %3.").arg(spared.name, stateText(spared.state).toLower(), spared.reason);
        report.spared.insert(report.spared.begin(), deletion.reprieved().begin(), deletion.reprieved().end());
    }
    if (report.end == Report::End::Done)
        server.reviewTopology();
    server.windDown();
    server.refreshInfo();
    // Large values are freed in the background.
    constexpr double freeingSeconds = 3;
    for (const double deadline = clockNow() + freeingSeconds;
         report.end == Report::End::Done && server.info().stillToFree > 0 && clockNow() < deadline;
         server.refreshInfo())
        waitFor(0.02, server.stop());
    report.isStillFreeing = server.info().stillToFree > 0;
    if (const auto gap = server.gap(); gap && report.end == Report::End::Done)
        throw Failure(incompleteText(*gap));
    report.usedAfter = server.info().usedMemory;
}

void noteCheck(const Check& check, const PurgeRequest& request, Report& report) {
    report.spared = check.plan.spared;
    report.keptKeys = std::llround(check.picture.kept.keys.value);
    report.unansweredKeys = std::llround(check.plan.unansweredKeys);
    report.heldBack = check.plan.heldBack.empty() ? QString() : heldBackText(check.plan);
    request.learn(check.picture.keyspace.evidence);
    request.inspect(check);
}

/// False if it has been overtaken, or covers nothing that was asked for.
bool standsFor(CheckAhead& ahead, const PurgeRequest& request) {
    const Rules rules = request.rules();
    if (request.order.kind != Order::Kind::Dead || !request.order.only || !rules.accepted ||
        !ahead.stands(rules, Check::freshSample))
        return false;
    Order covered{.only = ahead.check().plan.ids()};
    std::erase_if(*covered.only, [&](const GenerationId& id) { return !request.order.only->contains(id); });
    ahead.check().plan = planPurge(ahead.check().picture, covered);
    return !ahead.check().plan.doomed.empty();
}

void carryOut(const PurgeRequest& request, const std::stop_token& stop, Report& report, double& start) {
    const Rules rules = request.rules();
    report.layouts = rules.scheme.layoutsText();
    const bool sweeps = request.order.kind == Order::Kind::Sweep;
    if (!rules.accepted && !sweeps)
        throw Failure(Tr::tr("No layout has been accepted for this connection."), Failure::Kind::Refusal);
    if (CheckAhead* ahead = request.checked) {
        report.usedBefore = ahead->server().info().usedMemory;
        noteCheck(ahead->check(), request, report);
        if (request.approve(ahead->check()))
            deleteChecked(ahead->server(), ahead->check(), request, report);
        return;
    }
    Server server(request.target, stop, request.ownReads);
    const auto checkFor = [&](const Order& order) {
        Check check = checkKeys(server, request.rules(), order, request.recalled, request.progress);
        report.usedBefore = report.usedAfter = check.picture.memory.used;
        noteCheck(check, request, report);
        if (check.plan.refusal)
            throw Failure(Tr::tr("Nothing was deleted. %1").arg(*check.plan.refusal),
                          server.gap() ? Failure::Kind::Fault : Failure::Kind::Refusal);
        return check;
    };
    Check check = checkFor(request.order);
    const double asked = clockNow();
    const bool approved = request.approve(check);
    const double pondered = clockNow() - asked;
    start += pondered;
    if (approved && !sweeps && pondered > idleResolution && !check.plan.doomed.empty()) {
        // Any key may have been read while the person thought it over, which would spare its generation.
        Order agreed = request.order;
        agreed.only = check.plan.ids();
        server.refreshInfo();
        check = checkFor(agreed);
    }
    if (!approved || check.plan.doomed.empty()) {
        if (const auto gap = server.gap())
            throw Failure(incompleteText(*gap));
        return;
    }
    if (server.info().isReplica)
        throw Failure(Tr::tr("This is a replica: connect to the primary to purge."));
    deleteChecked(server, check, request, report);
}

/// One check and deletion, on one set of connections.
Report attemptPurge(const PurgeRequest& request, const std::stop_token& stop) {
    Report report;
    double start = clockNow();
    try {
        carryOut(request, stop, report, start);
    } catch (const Cancelled&) {
        report.end = Report::End::Cancelled;
    } catch (const Failure& failure) {
        report.usedAfter = report.purged.empty() ? report.usedAfter : std::nullopt;
        if (report.end != Report::End::Cancelled) {
            report.end = failure.kind() == Failure::Kind::Refusal ? Report::End::Refused : Report::End::Failed;
            report.why = failure.message();
        }
    }
    if (request.order.kind == Order::Kind::Sweep)
        report.nameAsSweep(request.order.sweep.glob, request.target.database);
    report.seconds = clockNow() - start;
    report.unixTime = unixNow();
    // The reason for a stop and a sweep's glob can name a key, so they stay out of the log.
    qCInfo(logTidemark).noquote() << request.target.label()
                                  << (report.isSweep() ? keysText(static_cast<double>(report.removedKeys())) + " swept"
                                                       : report.title())
                                  << report.detail() << (report.end == Report::End::Stopped ? QString() : report.why);
    return report;
}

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
    request.checked = nullptr;
    request.order.only = plan.ids();
    request.recalled.trustedSince = clockNow();
    bool allDoomed = true;
    request.approve = [](const Check&) { return true; }; // they have been agreed to
    request.inspect = [&](const Check& check) {
        // Deletions that the old primary confirmed, and never passed on, did not happen.
        for (Report::Purged& purged : first.purged) {
            const Generation* left = check.picture.find(purged.id);
            const double checked = std::ranges::find(plan.doomed, purged.id, &Generation::id)->measure.keys.value;
            const auto gone = std::clamp<std::int64_t>(
                std::llround(checked - (left != nullptr ? left->measure.keys.value : 0)), 0, purged.keys);
            if (purged.bytes)
                *purged.bytes *= static_cast<double>(gone) / static_cast<double>(purged.keys);
            purged.keys = gone;
        }
        allDoomed = std::ranges::none_of(check.plan.spared,
                                         [&](const Spared& spared) { return request.order.only->contains(spared.id); });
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

Report purgeThroughFailover(const PurgeRequest& request, const std::stop_token& stop) {
    std::optional<std::pair<Plan, ServerInfo>> approved;
    PurgeRequest watched = request;
    watched.approve = [&](const Check& check) {
        const bool yes = request.approve(check);
        if (yes && !request.target.sentinels.empty() && request.order.kind != Order::Kind::Sweep)
            approved.emplace(check.plan, check.picture.server.info);
        return yes;
    };
    Report report = attemptPurge(watched, stop);
    if (report.end != Report::End::Failed || !approved || approved->first.doomed.empty())
        return report;
    try {
        return awaitNewPrimary(request.target, approved->second, stop)
                   ? resumeAfterFailover(request, report, approved->first, stop)
                   : report;
    } catch (const Cancelled&) {
        return report;
    }
}

} // namespace

Report purge(PurgeRequest request, const std::stop_token& stop) {
    const double start = clockNow();
    try {
        request.checked =
            request.checked != nullptr && standsFor(*request.checked, request) ? request.checked : nullptr;
    } catch (const Cancelled&) {
        return {.end = Report::End::Cancelled, .unixTime = unixNow()};
    } catch (const Failure&) {
        request.checked = nullptr; // its connections have been lost, and new ones may work
    }
    const double probing = clockNow() - start;
    Report report = purgeThroughFailover(request, stop);
    report.seconds += probing;
    if (request.checked == nullptr || report.end != Report::End::Done)
        return report;
    // What has died since that check needs one of its own.
    const std::set<GenerationId> covered = std::exchange(request.checked, nullptr)->check().plan.ids();
    std::erase_if(*request.order.only, [&](const GenerationId& id) {
        return covered.contains(id) || id.family.database != request.target.database;
    });
    if (!request.order.only->empty()) {
        report.append(purgeThroughFailover(request, stop));
        std::erase_if(report.spared, [&](const Spared& spared) { return covered.contains(spared.id); });
    }
    return report;
}

Report purgeEach(const std::vector<PurgeRequest>& requests, const std::stop_token& stop) {
    const auto purgeOne = [&](const PurgeRequest& request) {
        Report report = purge(request, stop);
        if (requests.size() > 1 && !report.why.isEmpty())
            report.why = Tr::tr("In database %1: %2").arg(QString::number(request.target.database), report.why);
        return report;
    };
    Report total = purgeOne(requests.front());
    for (const PurgeRequest& request : std::span(requests).subspan(1))
        if (total.end != Report::End::Cancelled)
            total.addDatabase(purgeOne(request));
    return total;
}

} // namespace tidemark
