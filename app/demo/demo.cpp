#include "app/demo/demo.h"

#include "app/demo/site.h"
#include "core/base/failure.h"
#include "core/base/wait.h"

#include <deque>

namespace tidemark {
namespace {

constexpr double beat = 0.005;
constexpr int viewsPerBeat = 20;
constexpr double scanSeconds = 10;
constexpr double startUpSeconds = 5;

std::unique_ptr<Site> openSite(const Target& target, const std::stop_token& stop) {
    for (const double deadline = clockNow() + startUpSeconds;; waitFor(0.01, stop)) {
        try {
            return std::make_unique<Site>(target, stop);
        } catch (const Failure&) {
            if (clockNow() > deadline)
                throw;
        }
    }
}

} // namespace

Demo::Demo() : m_server({"maxmemory 128mb", "maxmemory-policy noeviction"}), m_releases{Site::firstVersion} {
    m_job.start([this](const std::stop_token& stop) { run(stop); });
}

Rules Demo::rules() {
    return {.scheme = {.layouts = {Layout::usual(), Layout::parse("pricing:{version}:{key}").value()}},
            .accepted = true,
            .quietSeconds = 5};
}

void Demo::deploy() {
    m_playsItself = false;
    releaseNext();
}

void Demo::releaseNext() {
    const std::scoped_lock lock(m_mutex);
    m_releases.push_back(++m_newest);
}

void Demo::rollBack() {
    m_playsItself = false;
    const std::scoped_lock lock(m_mutex);
    if (m_releases.size() > 1)
        m_releases.pop_back();
}

void Demo::setPolicy(Bytes policy) {
    m_playsItself = false;
    m_policy.put(std::move(policy));
}

void Demo::scanColdKeys() {
    m_playsItself = false;
    m_scanUntil = clockNow() + scanSeconds;
}

bool Demo::isScanning() const {
    return clockNow() < m_scanUntil;
}

bool Demo::canRollBack() const {
    const std::scoped_lock lock(m_mutex);
    return m_releases.size() > 1;
}

int Demo::deployed() const {
    const std::scoped_lock lock(m_mutex);
    return m_releases.back();
}

Bytes Demo::version() const {
    return 'v' + std::to_string(deployed());
}

void Demo::run(const std::stop_token& stop) {
    try {
        const auto site = openSite(target(), stop);
        site->abandonReports();
        m_up = true;
        std::deque<double> deploysAt{8, 16}; // seconds of traffic
        double served = 0;
        for (double next = clockNow();; waitFor(next - clockNow(), stop)) {
            next = std::max(next + beat, clockNow());
            if (const auto policy = m_policy.take())
                site->switchPolicy(deployed(), *policy);
            if (m_paused)
                continue;
            served += beat;
            if (m_playsItself && !deploysAt.empty() && served >= deploysAt.front()) {
                deploysAt.pop_front();
                releaseNext();
            }
            const double hits = site->serve(deployed(), viewsPerBeat);
            m_hotHitRatio = m_hotHitRatio + (hits / viewsPerBeat - m_hotHitRatio) * beat * 2;
            if (isScanning())
                site->crawl(deployed(), viewsPerBeat);
        }
    } catch (const Failure& failure) {
        m_trouble.put(failure.message());
    }
}

} // namespace tidemark
