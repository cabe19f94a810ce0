#pragma once

#include "core/base/job.h"
#include "core/history/archive.h"

namespace tidemark {

/// Reads and writes one connection's history on a thread of its own, so that a slow, locked, full or damaged file
/// never holds up the live view. Its methods are for the thread that made it. Destroying it stores what is left.
class Recorder {
public:
    /// Without `isShown` it reads no samples back, and looks for other programs' purges less often.
    Recorder(QString path, Scheme scheme, int database, bool isShown = true);

    void record(const Archive& more);

    /// What was there at the start, once.
    std::optional<Archive> takeArchive() { return m_archive.take(); }
    /// Whenever it has changed, also by another program.
    std::optional<PurgeLog> takeLog() { return m_log.take(); }
    std::optional<QString> takeProblem() { return m_problem.take(); }

private:
    void run(const std::stop_token& stop, int database, bool isShown);
    void store();

    QString m_path;
    Scheme m_scheme;
    std::mutex m_mutex;
    Archive m_waiting;
    Mailbox<Archive> m_archive;
    Mailbox<PurgeLog> m_log;
    Mailbox<QString> m_problem;
    Job<> m_job;
};

} // namespace tidemark
