#include "core/monitor/purger.h"

#include "core/base/wait.h"

namespace tidemark {

bool Purger::mayCheckAhead() const {
    return !m_job.isPending() && clockNow() >= m_notBefore;
}

void Purger::checkAhead(Requests ahead) {
    m_job.start([this, ahead = std::move(ahead)](const std::stop_token& stop) { return run(ahead, stop); });
}

void Purger::dropCheckAhead() {
    if (!m_isPurging)
        m_job.cancel();
}

void Purger::start(Requests requests, Log log) {
    m_isPurging = true;
    m_go.put({std::move(requests), std::move(log)});
    if (!m_job.isPending())
        checkAhead({});
}

void Purger::cancel() {
    m_isCancelled = m_isPurging;
    m_job.cancel();
}

std::optional<Purger::Outcome> Purger::take() {
    constexpr double firstRest = 30;
    constexpr double longestRest = 3600;
    constexpr double restPerCheck = 10;
    auto ended = m_job.take();
    if (!ended)
        return std::nullopt;
    m_checked.take();
    if (auto& outcome = ended->value()) {
        m_isPurging = m_isCancelled = false;
        m_rest = outcome->report.purged.empty() ? m_rest : 0;
        m_notBefore = clockNow() + m_rest;
        return std::move(outcome);
    }
    m_rest = std::min(longestRest, std::max({firstRest, 2 * m_rest, m_cost * restPerCheck}));
    m_notBefore = clockNow() + m_rest;
    if (m_go.isFull()) // it ended just as the person asked
        checkAhead({});
    if (m_isCancelled)
        m_job.cancel();
    return std::nullopt;
}

std::map<int, Evidence> Purger::takeEvidence() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_evidence, {});
}

void Purger::learn(int database, const Evidence& evidence) {
    const std::scoped_lock lock(m_mutex);
    m_evidence[database] = evidence;
}

/// Ends when a purge is asked for, or no check stands any more.
void Purger::standBy(std::map<int, CheckAhead>& checks, const Requests& ahead, const std::stop_token& stop) {
    constexpr double interval = 5;
    const double start = clockNow();
    for (const PurgeRequest& request : ahead) {
        const auto isAwaited = [this] { return m_go.isFull(); };
        CheckAhead& made = checks
                               .try_emplace(request.target.database, request.target, request.rules(), request.recalled,
                                            request.ownReads, stop, isAwaited, request.progress)
                               .first->second;
        m_cost = clockNow() - start;
        if (made.check().plan.ids().size() <
            static_cast<std::size_t>(std::ranges::count(*request.order.only, request.target.database,
                                                        [](const GenerationId& id) { return id.family.database; })))
            learn(request.target.database, made.check().picture.keyspace.evidence); // what looked dead is not
    }
    while (!m_go.isFull()) {
        std::set<GenerationId> dead;
        for (const PurgeRequest& request : ahead) {
            const auto made = checks.find(request.target.database);
            if (made != checks.end() && made->second.stands(request.rules(), 0))
                dead.merge(made->second.check().plan.ids());
            else if (made != checks.end())
                checks.erase(made);
        }
        m_checked.put(dead);
        if (checks.empty() || stop.stop_requested())
            return;
        if (auto go = m_go.await(interval, stop))
            m_go.put(std::move(*go));
    }
}

std::optional<Purger::Outcome> Purger::run(const Requests& ahead, const std::stop_token& stop) {
    std::map<int, CheckAhead> checks;
    try {
        if (!ahead.empty())
            standBy(checks, ahead, stop);
    } catch (const Failure&) {
        checks.clear(); // a purge makes its own, and says what is wrong
    } catch (const Cancelled&) {
        return std::nullopt;
    }
    auto go = ahead.empty() || !stop.stop_requested() ? m_go.take() : std::nullopt;
    if (!go)
        return std::nullopt;
    for (PurgeRequest& request : go->requests) {
        const int database = request.target.database;
        request.checked = checks.contains(database) ? &checks.at(database) : nullptr;
        request.learn = [this, database](const Evidence& evidence) { learn(database, evidence); };
    }
    Outcome outcome{go->requests.front().order, purgeEach(go->requests, stop)};
    // A person is only told about generations that they meant to remove.
    std::erase_if(outcome.report.spared,
                  [&only = outcome.order.only](const Spared& spared) { return !only || !only->contains(spared.id); });
    outcome.notice = go->log(outcome.report);
    return outcome;
}

} // namespace tidemark
