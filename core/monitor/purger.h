#pragma once

#include "core/base/job.h"
#include "core/purge/purge.h"

namespace tidemark {

/// Runs a session's purges, one at a time, and makes their check ahead of time when asked to. Its methods are for the
/// session's thread.
class Purger {
public:
    struct Outcome {
        Order order;
        Report report;
        QString notice;
    };
    using Requests = std::vector<PurgeRequest>;
    /// Called on the job's thread, so that a purge is logged even if its session ends. Returns a problem, if any.
    using Log = std::function<QString(Report&)>;

    /// Not while one is under way or stands, and ever more seldom after those that came to nothing.
    [[nodiscard]] bool mayCheckAhead() const;
    /// One request for each database, whose rules need not be accepted yet.
    void checkAhead(Requests ahead);
    void dropCheckAhead();
    /// The generations that a check has found dead, while it stands.
    [[nodiscard]] std::set<GenerationId> checked() const { return m_checked.peek().value_or(std::set<GenerationId>()); }

    void start(Requests requests, Log log);
    void cancel();
    std::optional<Outcome> take();
    /// What the checks have seen of the keys' use, by database.
    std::map<int, Evidence> takeEvidence();

private:
    struct Go {
        Requests requests;
        Log log;
    };

    std::optional<Outcome> run(const Requests& ahead, const std::stop_token& stop);
    void learn(int database, const Evidence& evidence);
    void standBy(std::map<int, CheckAhead>& checks, const Requests& ahead, const std::stop_token& stop);

    bool m_isPurging = false;
    bool m_isCancelled = false;
    double m_rest = 0; ///< after a check ahead that came to nothing
    double m_notBefore = 0;
    std::atomic<double> m_cost = 0;
    std::mutex m_mutex;
    std::map<int, Evidence> m_evidence;
    Mailbox<Go> m_go;
    Mailbox<std::set<GenerationId>> m_checked;
    Job<std::optional<Outcome>> m_job;
};

} // namespace tidemark
