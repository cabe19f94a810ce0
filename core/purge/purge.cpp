#include "core/purge/purge.h"

#include "core/job/failure.h"
#include "core/job/wait.h"
#include "core/log.h"
#include "core/text/format.h"
#include "core/text/tr.h"

#include <QScopeGuard>

#include <cmath>

namespace tidemark {
namespace {

void deleteChecked(Server& server, Check& check, const PurgeRequest& request, Report& report) {
    Deletion deletion(server, check, request.order, request.rules, request.progress);
    const auto record = qScopeGuard([&] { report.purged = deletion.purged(); });
    try {
        deletion.run();
    } catch (const Cancelled&) {
        report.end = Report::End::Cancelled;
        deletion.windDown();
    }
    if (const auto& reprieve = deletion.reprieve()) {
        report.end = Report::End::Stopped;
        report.why = Tr::tr("%1 is now %2: %3.")
                         .arg(printable(reprieve->version), stateText(reprieve->state).toLower(), reprieve->reason);
        report.spared.insert(report.spared.begin(), *reprieve);
    }
    server.windDown();
    server.refreshInfo();
    report.usedAfter = server.info().usedMemory;
}

void carryOut(const PurgeRequest& request, const std::stop_token& stop, Report& report, double& start) {
    const Rules rules = request.rules();
    if (!rules.accepted)
        throw Failure(Tr::tr("No layout has been accepted for this connection."), Failure::Kind::Refusal);
    Server server(request.target, stop, request.ownReads);
    Check check = checkKeys(server, rules, request.order, request.trustedSince, request.progress);
    report.spared = check.plan.spared;
    report.usedBefore = report.usedAfter = check.picture.memory.used;
    if (check.plan.refusal)
        throw Failure(*check.plan.refusal, Failure::Kind::Refusal);

    const double asked = clockNow();
    const bool approved = request.approve(check);
    start += clockNow() - asked;
    if (!approved || check.plan.doomed.empty())
        return;
    if (server.info().isReplica)
        throw Failure(Tr::tr("This is a replica: connect to the primary to purge."));
    deleteChecked(server, check, request, report);
}

/// Seconds until another check is worthwhile, or nothing if no generation is left to wait for.
std::optional<double> timeToWait(const Picture& picture) {
    std::optional<double> soonest;
    const auto await = [&](double seconds) { soonest = std::min(seconds, soonest.value_or(seconds)); };
    for (const Generation& generation : picture.generations) {
        const Verdict& verdict = generation.verdict;
        // Until the named version has keys, the previous one passes for current.
        const bool standIn = verdict.state == State::Current && !verdict.named &&
                             !namedCurrent(picture.seen.evidence, picture.rules).empty() &&
                             std::ranges::none_of(picture.generations, [](const Generation& g) {
                                 return g.verdict.named && g.verdict.state == State::Current;
                             });
        if (verdict.state == State::Live || (verdict.state == State::Unsure && verdict.idle) || standIn)
            await(verdict.quietIn.value_or(0));
    }
    return soonest;
}

} // namespace

Report purge(const PurgeRequest& request, const std::stop_token& stop) {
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
    report.seconds = clockNow() - start;
    report.unixTime = unixNow();
    // The reason for a stop names a key, so it stays out of the log.
    qCInfo(logTidemark).noquote() << request.target.label() << report.title() << report.detail()
                                  << (report.end == Report::End::Stopped ? QString() : report.why);
    return report;
}

Report purgeAndWait(PurgeRequest request, double seconds, const std::stop_token& stop) {
    constexpr double restPerCheck = 5;
    const double start = clockNow();
    const double deadline = start + seconds;
    std::optional<double> wait;
    request.approve = [&wait, approve = request.approve](const Check& check) {
        const bool approved = approve(check);
        wait = approved ? timeToWait(check.picture) : std::nullopt;
        return approved;
    };
    Report total;
    for (;;) {
        const Report round = purge(request, stop);
        total.append(round);
        if (total.end != Report::End::Done || !wait)
            return total;
        if (clockNow() >= deadline) {
            total.end = Report::End::Refused;
            total.why = Tr::tr("The previous generation did not go quiet within %1: check that no old instance is "
                               "still running, or wait longer.")
                            .arg(durationText(seconds));
            return total;
        }
        const double until = std::min(deadline, clockNow() + std::max({*wait, 1.0, round.seconds * restPerCheck}));
        try {
            while (clockNow() < until) {
                request.progress({.step = Progress::Step::Waiting,
                                  .done = std::llround(clockNow() - start),
                                  .total = std::llround(seconds)});
                waitFor(std::min(1.0, until - clockNow()), stop);
            }
        } catch (const Cancelled&) {
            total.end = Report::End::Cancelled;
            return total;
        }
    }
}

} // namespace tidemark
