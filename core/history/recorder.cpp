#include "core/history/recorder.h"

#include "core/base/wait.h"

namespace tidemark {

Recorder::Recorder(QString path, Scheme scheme, int database, bool isShown)
    : m_path(std::move(path)), m_scheme(std::move(scheme)) {
    m_job.start([this, database, isShown](const std::stop_token& stop) { run(stop, database, isShown); });
}

void Recorder::record(const Archive& more) {
    constexpr std::size_t mostWaiting = 3600; // while the file cannot be written
    const std::scoped_lock lock(m_mutex);
    for (const ArchivedPoint& point : more.points)
        if (m_waiting.points.size() < mostWaiting)
            m_waiting.points.push_back(point);
    m_waiting.events.insert(m_waiting.events.end(), more.events.begin(), more.events.end());
    m_waiting.past.noteLargestOf(more.past);
}

void Recorder::store() {
    const Archive batch = [this] {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_waiting, {});
    }();
    if (batch.isEmpty())
        return;
    const auto stored = appendToArchive(m_path, m_scheme, batch);
    m_problem.put(stored ? QString() : stored.error());
    if (!stored)
        record(batch);
}

void Recorder::run(const std::stop_token& stop, int database, bool isShown) {
    constexpr double storeInterval = 3;
    constexpr double thinInterval = 1800;
    if (auto archive = readArchive(m_path, m_scheme, database, isShown ? 0 : unixNow()))
        m_archive.put(std::move(*archive));
    else
        m_problem.put(archive.error());
    std::optional<std::size_t> purges;
    double nextThinning = clockNow() + storeInterval;
    double nextLog = 0;
    for (Mailbox<bool> nothing; !stop.stop_requested(); store()) {
        const bool due = isShown || clockNow() >= nextLog;
        nextLog = due ? clockNow() + thinInterval : nextLog;
        if (auto log = due ? readPurgeLog(m_path) : error({});
            log && std::exchange(purges, log->entries.size()) != log->entries.size())
            m_log.put(std::move(*log));
        if (clockNow() >= nextThinning) {
            nextThinning = clockNow() + thinInterval;
            if (const auto thinned = thinArchive(m_path, unixNow()); !thinned)
                m_problem.put(thinned.error());
        }
        nothing.await(storeInterval, stop);
    }
    store();
}

} // namespace tidemark
