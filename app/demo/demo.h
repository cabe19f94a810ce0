#pragma once

#include "app/demo/private_server.h"
#include "core/base/job.h"
#include "core/model/rules.h"

#include <atomic>
namespace tidemark {

/// A private server and a simulated site that uses it. The site deploys twice by itself, which fills the server,
/// unless a presenter takes over first. Its methods are for the thread that made it. Throws Failure.
class Demo {
public:
    Demo();

    [[nodiscard]] Target target() const { return m_server.target(); }
    static Rules rules();

    void deploy();
    void rollBack();
    void setPolicy(Bytes policy);
    void scanColdKeys();
    void setPaused(bool paused) { m_paused = paused; }

    [[nodiscard]] bool canRollBack() const;
    [[nodiscard]] bool isPaused() const { return m_paused; }
    /// Whether the site has connected, which shows that the server is up.
    [[nodiscard]] bool isUp() const { return m_up; }
    [[nodiscard]] Bytes version() const;
    [[nodiscard]] bool isScanning() const;
    /// The share of the site's ordinary page views that came from the cache just now.
    [[nodiscard]] double hotHitRatio() const { return m_hotHitRatio; }
    /// Why the site has stopped, if it has.
    [[nodiscard]] std::optional<QString> trouble() const { return m_trouble.peek(); }

private:
    void run(const std::stop_token& stop);
    void releaseNext();
    [[nodiscard]] int deployed() const;

    PrivateServer m_server;
    mutable std::mutex m_mutex;
    std::vector<int> m_releases; ///< the last is deployed, and a rollback drops it
    int m_newest = m_releases.back();
    std::atomic<bool> m_playsItself = true;
    std::atomic<bool> m_paused = false;
    std::atomic<bool> m_up = false;
    std::atomic<double> m_scanUntil = 0;
    std::atomic<double> m_hotHitRatio = 0;
    Mailbox<Bytes> m_policy;
    Mailbox<QString> m_trouble;
    Job<> m_job;
};

} // namespace tidemark
