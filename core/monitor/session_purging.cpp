// A session's purges: those asked for, those made by itself, and the check ahead.

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/monitor/session.h"

namespace tidemark {

void Session::purge(const Order& order) {
    acceptAndPurge({}, order);
}

void Session::acceptAndPurge(const std::map<int, RulesEdit>& edits, const Order& order) {
    const bool mayPurge =
        !m_dashboard.purging && m_dashboard.canChangeServer() && m_watch && !(order.only && order.only->empty());
    std::vector<PurgeRequest> requests = mayPurge ? requestsFor(order) : std::vector<PurgeRequest>();
    for (const auto& [database, edit] : edits)
        editRulesIn(database, edit);
    if (mayPurge)
        startPurge(std::move(requests));
}

void Session::plan(const Order& order) {
    if (m_dashboard.picture() == nullptr)
        return;
    m_plan.start([request = requestsFor(order).front()](const std::stop_token& stop) mutable {
        Plan found;
        request.progress = [](const Progress&) {};
        request.approve = [&](const Check& check) {
            found = check.plan;
            return false;
        };
        if (const Report report = tidemark::purge(request, stop); report.end != Report::End::Done)
            throw Failure(report.why);
        return found;
    });
}

std::vector<PurgeRequest> Session::requestsFor(const Order& order) {
    // The plan that the person saw says which databases are meant.
    std::set<int> databases;
    for (const GenerationId& id : order.only.value_or(std::set<GenerationId>()))
        databases.insert(order.database.value_or(id.family.database));
    if (databases.empty())
        databases.insert(order.database.value_or(m_target.database));
    std::vector<PurgeRequest> requests;
    requests.reserve(databases.size());
    for (const int database : databases)
        requests.push_back(
            {.target = m_target.inDatabase(database),
             // What a proposed layout shows as pinned or kept warm, a sweep must leave too.
             .rules =
                 [this, database, looked = m_dashboard.picture()->of(database).rules.scheme.layouts] {
                     Rules rules = m_rules.require(database);
                     rules.scheme.layouts = rules.accepted ? rules.scheme.layouts : looked;
                     return rules;
                 },
             .order = order,
             .recalled = {m_dashboard.picture()->keyspace.evidence.trustedSince, m_dashboard.snapshot.wereCurrent},
             .ownReads = m_watch->ownReads(),
             .progress = [this](const Progress& progress) { m_progress.put(progress); }});
    return requests;
}

void Session::startPurge(std::vector<PurgeRequest> requests) {
    m_dashboard.purging = Progress{.step = Progress::Step::Checking};
    m_dashboard.report.reset();
    m_plan.reset();
    m_stocktaker->renew();
    m_progress.take();
    m_purge.start(std::move(requests),
                  [path = m_historyPath, layouts = m_dashboard.rules.scheme.layoutsText()](Report& report) {
                      if (!report.isSweep())
                          report.layouts = layouts;
                      const auto logged = path.isEmpty() ? Result<void>() : appendToPurgeLog(path, report);
                      return logged ? QString() : logged.error();
                  });
    emit changed();
}

void Session::purgeIfDue(const Picture& picture) {
    constexpr double hour = 3600;
    for (const Finding& finding : m_dashboard.findings)
        if (QStringList{"purge_refused", "dead_without_ttl", "use_unseen", "layout_catches_ids", "held_by_few_keys",
                        "layout_proposed", "no_generations"}
                .contains(finding.id) &&
            m_lastHeard - std::exchange(m_noticed.try_emplace(finding.id, never).first->second, m_lastHeard) > hour)
            tell({{.kind = Happening::Kind::Notice, .detail = finding.message()}});
    if (m_dashboard.purging || m_dashboard.lagsBehindPurge())
        return;
    tell(m_autoPurge->follow(picture, m_lastHeard));
    if (const auto order = m_autoPurge->next(picture, m_lastHeard))
        purge(*order);
}

void Session::checkAheadIfDue(const Picture& picture) {
    std::int64_t keys = 0;
    for (const DatabaseLoad& database : picture.databases)
        keys += database.keys;
    const bool presses = (picture.memory.refusing || picture.memory.isAlarming()) && keys >= CheckAhead::leastKeys;
    if (!presses || picture.plan.doomed.empty()) {
        m_purge.dropCheckAhead();
    } else if (m_purge.mayCheckAhead() && m_dashboard.canChangeServer() && !m_dashboard.lagsBehindPurge()) {
        Purger::Requests requests = requestsFor({.only = picture.plan.ids()});
        // A layout that is only proposed is checked too, for the review that accepts it.
        for (PurgeRequest& request : requests)
            request.rules = [this, database = request.target.database] {
                return m_looked.peek().value()->of(database).rules;
            };
        m_purge.checkAhead(std::move(requests));
    }
    m_dashboard.isCheckedAhead =
        !picture.plan.doomed.empty() && presses && std::ranges::includes(m_purge.checked(), picture.plan.ids());
}

bool Session::collectPurge() {
    if (const auto progress = m_progress.take(); progress && m_dashboard.purging) {
        m_dashboard.purging = progress;
        emit progressed();
    }
    const auto outcome = m_purge.take();
    if (outcome)
        takeOutcome(*outcome);
    else if (auto learnt = m_dashboard.purging ? std::map<int, Evidence>() : m_purge.takeEvidence(); !learnt.empty())
        m_watch->recount(std::move(learnt));
    if (const auto found = m_plan.take())
        emit planned(*found ? **found : Plan{.refusal = found->error()});
    return outcome.has_value();
}

void Session::takeOutcome(const Purger::Outcome& outcome) {
    constexpr double reportSeconds = 10;
    const Report& report = outcome.report;
    m_dashboard.purging.reset();
    m_hasPurged = m_hasPurged || !report.purged.empty();
    // The recorder may have read it from the file already.
    if (m_dashboard.log.entries.empty() || m_dashboard.log.entries.front().unixTime != report.unixTime)
        m_dashboard.log.add(report);
    m_dashboard.log.addLargestTo(m_dashboard.past, m_dashboard.rules.scheme, m_target.database);
    m_dashboard.timeline.setPurges(m_dashboard.log);
    if (!outcome.notice.isEmpty())
        m_dashboard.notice = outcome.notice;
    // Good news makes way for the verdict by itself. Anything else waits to be read.
    const bool plain = (report.end == Report::End::Done && report.spared.empty() && report.heldBack.isEmpty()) ||
                       report.end == Report::End::Cancelled;
    m_reportUntil = plain ? std::optional(clockNow() + reportSeconds) : std::nullopt;
    m_dashboard.report = report;
    if (m_autoPurge)
        m_autoPurge->noteOutcome(outcome.order, report, clockNow());
    tell({happeningOf(report)});
    if (m_watch)
        m_dashboard.recountAfterPurge = m_watch->recount(m_purge.takeEvidence());
}

void Session::dismissReport() {
    m_dashboard.report.reset();
    m_reportUntil.reset();
    emit changed();
}

} // namespace tidemark
