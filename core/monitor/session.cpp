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

void Session::showKeyspace(bool shown) {
    if (m_stocktaker)
        m_stocktaker->setShown(shown);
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
    bool news = collectHistory();
    news = collectPurge() || news;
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

} // namespace tidemark
