#include "core/monitor/stocktaker.h"

#include "core/base/wait.h"

namespace tidemark {

void Stocktaker::renew() {
    m_job.reset();
    m_startedAt = never;
}

void Stocktaker::startIfDue(const Target& target) {
    const double rest = m_isShown ? std::max(10.0, m_cost * 200) : std::max(600.0, m_cost * 1000);
    if (m_job.isPending() || (clockNow() < m_startedAt + rest && (m_isWhole || !m_isShown)))
        return;
    // A person who is waiting gets a sample first.
    const bool whole = m_isShown && m_startedAt != never;
    m_startedAt = clockNow();
    m_progress = 0;
    m_job.start([this, target, whole, shown = m_isShown](const std::stop_token& stop) {
        Server server(target, stop, m_ownReads);
        server.setUrgency(Urgency::Watching);
        const ProgressSink progress = [this](const Progress& step) { m_progress = step.ratio(); };
        if (!shown)
            return takeEnoughStock(server, m_rules, progress);
        return takeStock(server, m_rules, whole ? Effort::Full : Effort::Quick, {}, progress);
    });
}

std::optional<Result<Inventory>> Stocktaker::take() {
    auto outcome = m_job.take();
    if (outcome) {
        m_cost = clockNow() - m_startedAt;
        m_isWhole = !*outcome || (*outcome)->walked;
    }
    return outcome;
}

std::optional<double> Stocktaker::progress() const {
    return m_job.isPending() ? std::optional<double>(m_progress) : std::nullopt;
}

} // namespace tidemark
