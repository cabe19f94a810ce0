#include "core/base/wait.h"

#include "core/base/failure.h"

#include <QAbstractEventDispatcher>
#include <QEventLoop>
#include <QTimer>

#include <chrono>
#include <thread>

namespace tidemark {

using Seconds = std::chrono::duration<double>;

static std::atomic<double> advance = 0; // NOLINT(misc-use-anonymous-namespace)

void advanceClock(double seconds) {
    advance += seconds;
}

double clockNow() {
    return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count() + advance;
}

double unixNow() {
    return Seconds(std::chrono::system_clock::now().time_since_epoch()).count() + advance;
}

void prepareThreadForSockets() {
    if (QAbstractEventDispatcher::instance() == nullptr)
        const QEventLoop createsTheDispatcher;
}

bool waitUntil(const std::function<bool()>& ready, double deadline, const std::stop_token& stop) {
    constexpr double finestTimer = 0.001;
    constexpr double longestTimer = 60;
    // No socket is heard during a nap, and an answer that is noticed late passes for a queue at the server.
    constexpr double longestNap = 0.0002;
    prepareThreadForSockets();
    QAbstractEventDispatcher* dispatcher = QAbstractEventDispatcher::instance();
    const std::stop_callback wake(stop, [dispatcher] { dispatcher->wakeUp(); });
    QTimer alarm;
    alarm.setTimerType(Qt::PreciseTimer);
    for (bool late = false;;) {
        if (stop.stop_requested())
            throw Cancelled();
        if (ready())
            return true;
        if (late)
            return false;
        const double left = deadline - clockNow();
        late = left < longestNap;
        if (left < finestTimer) {
            std::this_thread::sleep_for(Seconds(std::min(left, longestNap)));
            dispatcher->processEvents(QEventLoop::AllEvents);
        } else {
            alarm.start(static_cast<int>(std::min(left, longestTimer) * 1000));
            dispatcher->processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
}

void waitFor(double seconds, const std::stop_token& stop) {
    waitUntil([] { return false; }, clockNow() + seconds, stop);
}

} // namespace tidemark
