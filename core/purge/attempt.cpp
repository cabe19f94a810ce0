#include "core/purge/attempt.h"

#include "core/base/failure.h"
#include "core/base/log.h"
#include "core/base/tr.h"
#include "core/base/wait.h"

#include <QScopeGuard>

namespace tidemark {
namespace {

QString incompleteText(const QString& gap) {
    return Tr::tr("The purge is incomplete, because %1.").arg(gap);
}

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
    if (report.end == Report::End::Done)
        server.reviewTopology();
    server.windDown();
    server.refreshInfo();
    if (const auto gap = server.gap(); gap && report.end == Report::End::Done)
        throw Failure(incompleteText(*gap));
    report.usedAfter = server.info().usedMemory;
}

void carryOut(const PurgeRequest& request, const std::stop_token& stop, Report& report, double& start) {
    const Rules rules = request.rules();
    report.layouts = rules.scheme.layoutsText();
    if (!rules.accepted)
        throw Failure(Tr::tr("No layout has been accepted for this connection."), Failure::Kind::Refusal);
    Server server(request.target, stop, request.ownReads);
    Check check = checkKeys(server, rules, request.order, request.trustedSince, request.progress);
    report.spared = check.plan.spared;
    report.usedBefore = report.usedAfter = check.picture.memory.used;
    request.inspect(check);
    if (check.plan.refusal)
        throw Failure(*check.plan.refusal, server.gap() ? Failure::Kind::Fault : Failure::Kind::Refusal);

    const double asked = clockNow();
    const bool approved = request.approve(check);
    const double pondered = clockNow() - asked;
    start += pondered;
    if (approved && pondered > idleResolution && request.order.kind == Order::Kind::Dead &&
        !check.plan.doomed.empty()) {
        // Any key may have been read while the person thought it over.
        Order agreed;
        for (const Generation& generation : check.plan.doomed)
            agreed.versions.insert(generation.version);
        server.refreshInfo();
        check = checkKeys(server, request.rules(), agreed, request.trustedSince, request.progress);
        report.spared = check.plan.spared;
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

} // namespace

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
    report.seconds = clockNow() - start;
    report.unixTime = unixNow();
    // The reason for a stop names a key, so it stays out of the log.
    qCInfo(logTidemark).noquote() << request.target.label() << report.title() << report.detail()
                                  << (report.end == Report::End::Stopped ? QString() : report.why);
    return report;
}

} // namespace tidemark
