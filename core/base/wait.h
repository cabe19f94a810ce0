#pragma once

#include <functional>
#include <stop_token>

namespace tidemark {

/// Seconds on a clock that never steps. All moments in the core are on this clock unless named `unix…`.
double clockNow();

double unixNow();
/// Sets both clocks on, for a test that would otherwise wait.
void advanceClock(double seconds);

/// The one place where a job waits. Runs this thread's event dispatcher, and so all of its sockets, until `ready`
/// (true) or the deadline (false). Throws Cancelled as soon as a stop is requested.
bool waitUntil(const std::function<bool()>& ready, double deadline, const std::stop_token& stop);

void waitFor(double seconds, const std::stop_token& stop);

/// Gives a plain thread the event dispatcher that Qt's sockets need.
void prepareThreadForSockets();

} // namespace tidemark
