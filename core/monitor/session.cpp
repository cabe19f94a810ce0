#include "core/monitor/session.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/history/reconstruction.h"
#include "core/model/wording.h"

namespace tidemark {
namespace {

constexpr int collectMillis = 40;
constexpr int offScreenMillis = 250;
constexpr double staleAfter = 2.5;       // beyond the time between looks
constexpr double offScreenSeconds = 300; // of the timeline
constexpr double reportSeconds = 10;

} // namespace

Session::Session(const SavedConnection& connection, Storage storage, const RulesEdit& adjust, Attention attention)
    : m_target(connection.target), m_attention(attention),
      m_historyPath(storage == Storage::Kept ? historyPath(m_target) : QString()),
      m_dashboard{.name = m_target.label(),
                  .colour = connection.colour,
                  .readOnly = m_target.readOnly,
                  .database = m_target.database},
      m_rules(m_target, storage == Storage::Kept, adjust) {
    if (storage == Storage::None)
        m_target.name.clear(); // tidemark-cli would not know it
    m_dashboard.rules = m_rules.home().rules();
    connect(&m_timer, &QTimer::timeout, this, &Session::collect);
}

void Session::startWatching() {
    if (m_watch)
        return;
    m_watch.emplace(m_target, [this](int database) { return m_rules.rules(database); }, m_attention);
    m_stocktaker.emplace([this](int database) { return m_looked.peek().value_or(nullptr)->of(database).rules; },
                         m_watch->ownReads());
    m_timer.start(m_attention == Attention::OnScreen ? collectMillis : offScreenMillis);
    openHistory();
}

void Session::openHistory() {
    m_dashboard.timeline = {};
    m_dashboard.past = {};
    m_pastEvidence = 0;
    if (!m_historyPath.isEmpty())
        m_recorder.emplace(m_historyPath, m_dashboard.rules.scheme, m_target.database,
                           m_attention == Attention::OnScreen);
}

bool Session::collectHistory() {
    if (!m_recorder)
        return false;
    if (const auto problem = m_recorder->takeProblem();
        problem && (!problem->isEmpty() || m_dashboard.notice == m_historyProblem))
        m_dashboard.notice = m_historyProblem = *problem;
    const auto archive = m_recorder->takeArchive();
    if (archive) {
        m_dashboard.timeline.restore(*archive);
        m_dashboard.past.noteLargestOf(archive->past);
        m_dashboard.past.deploys = deploysAmong(m_dashboard.timeline.events());
    }
    auto log = m_recorder->takeLog();
    if (log) {
        m_dashboard.log = std::move(*log);
        m_dashboard.timeline.setPurges(m_dashboard.log);
        m_dashboard.log.addLargestTo(m_dashboard.past, m_dashboard.rules.scheme, m_target.database);
    }
    return archive || log;
}

void Session::editRulesIn(int database, const RulesEdit& edit) {
    adoptRules(m_rules.book(database).edit(edit));
    if (m_watch && database != m_target.database)
        m_watch->recount({{database, {}}});
    emit changed();
}

Rules Session::rulesInForce() {
    Rules rules = m_rules.home().rules();
    if (!rules.accepted && !m_proposed.empty())
        rules.scheme.layouts = m_proposed;
    return rules;
}

void Session::adoptRules(const Result<void>& stored) {
    if (!stored || m_dashboard.notice == m_settingsProblem)
        m_dashboard.notice = m_settingsProblem = stored ? QString() : stored.error();
    const Rules before = std::exchange(m_dashboard.rules, rulesInForce());
    if (m_dashboard.rules.scheme != before.scheme) {
        openHistory();
        m_dashboard.snapshot.picture.reset();
        m_dashboard.findings.clear();
        if (m_stocktaker)
            m_stocktaker->renew();
    }
    if (m_watch && m_dashboard.rules != before)
        m_watch->wake();
}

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

void Session::showKeyspace(bool shown) {
    if (m_stocktaker)
        m_stocktaker->setShown(shown);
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

void Session::dismissReport() {
    m_dashboard.report.reset();
    m_reportUntil.reset();
    emit changed();
}

void Session::applyLimit(std::int64_t bytes, bool save) {
    m_limit.start([target = m_target, bytes, save](const std::stop_token& stop) {
        Server server(target, stop);
        return tidemark::applyLimit(server, bytes, save);
    });
}

void Session::collect() {
    if (const auto change = m_limit.take())
        emit limitChanged(*change ? **change : LimitChange{.message = change->error()});
    if (const auto progress = m_progress.take(); progress && m_dashboard.purging) {
        m_dashboard.purging = progress;
        emit progressed();
    }
    bool news = collectHistory();
    if (const auto outcome = m_purge.take()) {
        takeOutcome(*outcome);
        news = true;
    } else if (auto evidence = m_dashboard.purging ? std::map<int, Evidence>() : m_purge.takeEvidence();
               !evidence.empty()) {
        m_watch->recount(std::move(evidence));
    }
    if (const auto found = m_plan.take())
        emit planned(*found ? **found : Plan{.refusal = found->error()});
    news = collectInventory() || news;
    if (auto snapshot = m_watch ? m_watch->take() : std::nullopt) {
        if (!snapshot->picture && snapshot->trouble && m_attention == Attention::OnScreen) {
            m_timer.stop();
            emit unreachable(*snapshot->trouble, snapshot->wayIn);
            return;
        }
        if (snapshot->trouble)
            takeTrouble(std::move(*snapshot));
        else
            takeSnapshot(std::move(*snapshot));
        if (const auto read = m_rules.home().refresh(); !read || rulesInForce() != m_dashboard.rules)
            adoptRules(read);
        news = true;
    }
    const double now = clockNow();
    if (const auto& trouble = m_dashboard.snapshot.trouble)
        tell(m_alarm.noteSilence(*trouble, now));
    m_dashboard.stale = m_dashboard.picture() != nullptr &&
                        (m_dashboard.snapshot.trouble || now - m_lastHeard > calmIntervalOf(m_attention) + staleAfter);
    if (m_reportUntil && now > *m_reportUntil)
        dismissReport();
    if (news || (m_dashboard.stale && now - m_lastRefresh >= 1)) {
        m_lastRefresh = now;
        emit changed();
    }
}

bool Session::collectInventory() {
    const Picture* picture = m_dashboard.picture();
    if (picture == nullptr || m_attention != Attention::OnScreen)
        return false;
    if (!m_dashboard.stale && !m_dashboard.purging && !m_dashboard.lagsBehindPurge())
        m_stocktaker->startIfDue(m_target);
    auto outcome = m_stocktaker->take();
    m_dashboard.stocktaking = m_stocktaker->progress();
    if (!outcome)
        return false;
    m_dashboard.inventoryProblem = *outcome ? QString() : outcome->error();
    if (*outcome)
        m_dashboard.inventory = std::make_shared<const Inventory>(std::move(**outcome));
    findAgain();
    return true;
}

void Session::findAgain() {
    const Picture& picture = *m_dashboard.picture();
    m_dashboard.forecast = forecastDeploy(picture, m_dashboard.past);
    m_dashboard.findings = findingsOf(
        picture, m_dashboard.forecast,
        {m_dashboard.inventory.get(),
         picture.memory.overRedLine() ? m_dashboard.timeline.secondsOver(picture.memory.redLine) : std::nullopt});
}

/// It stays as it was once keys have gone, since it is then all that is known of them.
void Session::followThePast(const Picture& picture) {
    double evidence = 0;
    for (const Generation& generation : picture.generations)
        evidence += generation.measure.stamps ? static_cast<double>(generation.measure.stamps->size()) : 0;
    if (evidence <= m_pastEvidence * 1.1 || m_hasPurged || m_attention != Attention::OnScreen)
        return;
    m_pastEvidence = evidence;
    m_dashboard.timeline.setReconstruction(reconstruct(picture, m_dashboard.snapshot.unixTime));
}

void Session::tell(const std::vector<Happening>& happenings) {
    for (const Happening& happening : happenings)
        emit happened(happening);
}

void Session::takeTrouble(Snapshot snapshot) {
    if (!m_dashboard.snapshot.trouble)
        tell({{Happening::Kind::Notice, Tr::tr("No contact."), *snapshot.trouble}});
    m_dashboard.timeline.interrupt();
    m_dashboard.snapshot = std::move(snapshot);
    if (m_dashboard.picture() != nullptr)
        findAgain();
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

void Session::takeSnapshot(Snapshot snapshot) {
    const Rules& looked = snapshot.picture->rules;
    if (!looked.accepted && !m_dashboard.rules.accepted) {
        if (snapshot.savedLayouts != m_rules.home().rules().scheme.layouts)
            return;
        m_proposed = looked.scheme.layouts;
        if (m_proposed != m_dashboard.rules.scheme.layouts)
            adoptRules({});
    }
    if (looked.scheme != m_dashboard.rules.scheme || looked.accepted != m_dashboard.rules.accepted)
        return; // taken just before the layout was changed
    if (snapshot.proposals != m_dashboard.snapshot.proposals)
        takeProposals(snapshot);
    m_looked.put(snapshot.picture);
    if (m_lastHeard == 0 || m_dashboard.snapshot.trouble)
        tell({{Happening::Kind::Connected, serverText(*snapshot.picture) + " · " + memoryText(*snapshot.picture)}});
    m_dashboard.snapshot = std::move(snapshot);
    const Picture& picture = *m_dashboard.picture();
    m_target.otherNodes = picture.server.otherNodes;
    m_target.knownReplicas = picture.server.knownReplicas;
    m_dashboard.stale = false;
    m_lastHeard = clockNow();
    emit reached();
    const Archive news = m_dashboard.timeline.add(picture, m_dashboard.snapshot.unixTime);
    followThePast(picture);
    findAgain();
    if (m_recorder)
        m_recorder->record(news);
    m_dashboard.past.noteLargestOf(news.past);
    if (!news.events.empty())
        m_dashboard.past.deploys = deploysAmong(m_dashboard.timeline.events());
    m_dashboard.deploy = watchDeploy(picture, m_dashboard.timeline, m_dashboard.snapshot.unixTime, m_dashboard.past);
    for (const Event& event : news.events)
        tell({happeningOf(event)});
    tell(m_alarm.update(picture, m_dashboard.findings, m_lastHeard));
    if (m_attention != Attention::OnScreen)
        m_dashboard.timeline.forgetBefore(m_dashboard.snapshot.unixTime - offScreenSeconds);
    if (m_autoPurge) // which makes its check as soon as anything looks dead
        purgeIfDue(picture);
    else if (m_attention == Attention::OnScreen)
        checkAheadIfDue(picture);
}

void Session::takeProposals(const Snapshot& snapshot) {
    std::vector<Proposal>& all = m_dashboard.proposals;
    all.clear();
    for (const auto& found : snapshot.proposals)
        all.insert(all.end(), found->begin(), found->end());
    std::ranges::stable_sort(all, {}, [this](const Proposal& proposal) {
        return std::pair(proposal.database != m_target.database, proposal.database);
    });
}

void Session::checkAheadIfDue(const Picture& picture) {
    const bool presses = picture.memory.refusing || picture.memory.isAlarming();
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

void Session::takeOutcome(const Purger::Outcome& outcome) {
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

} // namespace tidemark
