#include "core/monitor/session.h"

#include "core/base/wait.h"

namespace tidemark {
namespace {

constexpr int collectMillis = 40;
constexpr double staleAfter = 3.5;
constexpr double reportSeconds = 10;

} // namespace

Session::Session(const SavedConnection& connection, Storage storage, const RulesEdit& adjust)
    : m_target(connection.target), m_historyPath(storage == Storage::Kept ? historyPath(m_target) : QString()),
      m_dashboard{.name = m_target.label(), .colour = connection.colour, .readOnly = m_target.readOnly},
      m_ruleBook(storage == Storage::Kept ? std::optional(m_target) : std::nullopt, adjust) {
    if (storage == Storage::None)
        m_target.name.clear(); // tidemark-cli would not know it
    m_dashboard.rules = m_ruleBook.rules();
    connect(&m_timer, &QTimer::timeout, this, &Session::collect);
}

void Session::startWatching() {
    if (m_watch)
        return;
    m_watch.emplace(m_target, m_dashboard.rules);
    m_timer.start(collectMillis);
    openHistory();
}

void Session::openHistory() {
    m_dashboard.timeline = {};
    m_largestSampled.reset();
    if (!m_historyPath.isEmpty())
        m_recorder.emplace(m_historyPath, m_dashboard.rules.scheme, m_target.database);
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
        noteLargest(archive->largest);
    }
    auto log = m_recorder->takeLog();
    if (log) {
        m_dashboard.log = std::move(*log);
        m_dashboard.timeline.setPurges(m_dashboard.log);
    }
    return archive || log;
}

void Session::noteLargest(const std::optional<KnownGeneration>& seen) {
    if (seen && (!m_largestSampled || seen->footprint > m_largestSampled->footprint))
        m_largestSampled = seen;
    m_dashboard.largestKnown = largestKnown(m_largestSampled, m_dashboard.log, m_dashboard.rules.scheme);
}

void Session::editRules(const RulesEdit& edit) {
    adoptRules(m_ruleBook.edit(edit));
    emit changed();
}

void Session::adoptRules(const Result<void>& stored) {
    if (!stored || m_dashboard.notice == m_settingsProblem)
        m_dashboard.notice = m_settingsProblem = stored ? QString() : stored.error();
    const Rules before = std::exchange(m_dashboard.rules, m_ruleBook.rules());
    if (m_dashboard.rules.scheme != before.scheme) {
        openHistory();
        m_dashboard.snapshot.picture.reset();
        m_dashboard.findings.clear();
    }
    if (m_watch && m_dashboard.rules != before)
        m_watch->setRules(m_dashboard.rules);
}

void Session::purge(const Order& order) {
    if (m_dashboard.purging || !m_dashboard.canChangeServer() || !m_watch)
        return;
    m_dashboard.purging = Progress{.step = Progress::Step::Checking};
    m_dashboard.report.reset();
    PurgeRequest request{.target = m_target,
                         .rules = [this] { return m_ruleBook.require(); },
                         .order = order,
                         .recalled = {m_dashboard.picture()->keyspace.evidence.trustedSince},
                         .ownReads = m_watch->ownReads(),
                         .progress = [this](const Progress& progress) { m_progress.put(progress); }};
    m_purge.start([this, request, path = m_historyPath](const std::stop_token& stop) mutable {
        PurgeOutcome outcome;
        request.learn = [&](const Evidence& evidence) { outcome.evidence = evidence; };
        outcome.report = tidemark::purge(request, stop);
        // A person is only told about generations that they meant to remove.
        std::erase_if(outcome.report.spared, [&](const Spared& spared) {
            return !request.order.only || !request.order.only->contains(spared.id);
        });
        if (const auto logged = path.isEmpty() ? Result<void>() : appendToPurgeLog(path, outcome.report); !logged)
            outcome.notice = logged.error();
        return outcome;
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
    if (auto outcome = m_purge.take()) {
        takeOutcome(std::move(outcome->value()));
        news = true;
    }
    if (auto proposals = m_search.take()) {
        m_dashboard.proposals = std::move(proposals->value());
        news = true;
    }
    if (auto snapshot = m_watch ? m_watch->take() : std::nullopt) {
        if (!snapshot->picture && snapshot->trouble) {
            m_timer.stop();
            emit unreachable(*snapshot->trouble, snapshot->wayIn);
            return;
        }
        takeSnapshot(std::move(*snapshot));
        if (const auto read = m_ruleBook.refresh(); !read || m_ruleBook.rules() != m_dashboard.rules)
            adoptRules(read);
        news = true;
    }
    const double now = clockNow();
    m_dashboard.stale =
        m_dashboard.picture() != nullptr && (m_dashboard.snapshot.trouble || now - m_lastHeard > staleAfter);
    if (m_reportUntil && now > *m_reportUntil)
        dismissReport();
    if (news || (m_dashboard.stale && now - m_lastRefresh >= 1)) {
        m_lastRefresh = now;
        emit changed();
    }
}

void Session::takeSnapshot(Snapshot snapshot) {
    if (snapshot.trouble)
        m_dashboard.timeline.interrupt();
    else if (snapshot.picture->rules.scheme != m_dashboard.rules.scheme)
        return; // taken just before the layout was changed
    m_dashboard.snapshot = std::move(snapshot);
    const Picture& picture = *m_dashboard.picture();
    m_target.otherNodes = picture.server.otherNodes;
    m_target.knownReplicas = picture.server.knownReplicas;
    m_dashboard.forecast = forecastDeploy(picture, m_dashboard.largestKnown);
    m_dashboard.findings = findingsOf(picture, m_dashboard.forecast);
    if (m_dashboard.snapshot.trouble)
        return;
    m_lastHeard = clockNow();
    emit reached();
    const Archive news = m_dashboard.timeline.add(picture, m_dashboard.snapshot.unixTime);
    if (m_recorder)
        m_recorder->record(news);
    noteLargest(news.largest);
    m_dashboard.deploy =
        watchDeploy(picture, m_dashboard.timeline, m_dashboard.snapshot.unixTime, m_dashboard.largestKnown);
    if (const auto alert = m_alarm.update(picture, m_dashboard.findings, m_lastHeard))
        emit alarmed(*alert);
    // Once there are generations, proposals are only for the layout editor, and one good search will do.
    if (!m_search.isPending() && m_searched != picture.keyspace.sample &&
        (picture.generations.empty() || !m_searchedAWalk)) {
        m_searchedAWalk = picture.keyspace.walked && !picture.generations.empty();
        m_searched = picture.keyspace.sample;
        m_search.start([sample = m_searched](const std::stop_token&) { return discoverLayouts(*sample); });
    }
}

void Session::takeOutcome(PurgeOutcome outcome) {
    const Report& report = outcome.report;
    m_dashboard.purging.reset();
    // The recorder may have read it from the file already.
    if (m_dashboard.log.entries.empty() || m_dashboard.log.entries.front().unixTime != report.unixTime)
        m_dashboard.log.add(report);
    m_dashboard.timeline.setPurges(m_dashboard.log);
    if (!outcome.notice.isEmpty())
        m_dashboard.notice = outcome.notice;
    // Good news makes way for the verdict by itself. Anything else waits to be read.
    const bool plain = (report.end == Report::End::Done && report.spared.empty() && report.heldBack.isEmpty()) ||
                       report.end == Report::End::Cancelled;
    m_reportUntil = plain ? std::optional(clockNow() + reportSeconds) : std::nullopt;
    m_dashboard.report = report;
    if (m_watch)
        m_watch->recount(std::move(outcome.evidence));
}

} // namespace tidemark
