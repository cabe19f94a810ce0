#include "core/connection/pacer.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {
namespace {

constexpr double usualSliceKeys = 200;
constexpr double mostSliceBytes = 64 << 10;
constexpr double mostSlices = 256;
constexpr double leastRoom = 12 << 10; // fits in the buffers that every client has anyway
constexpr double framingBytes = 40;

constexpr double fastestPerKey = 0.5e-6;
constexpr double slowestPerKey = 20e-6;
constexpr double serverSecondsPerKey = 1e-6;
constexpr double queueingDelay = 0.8e-3;
constexpr int leastRoundAnswers = 8;

} // namespace

void Pacer::noteLoad(const ServerInfo& info) {
    constexpr double shortestSpan = 0.03;
    constexpr double secondsPerSocketRead = 6e-6;
    if (m_loadSince) {
        const auto& [then, before] = *m_loadSince;
        if (info.at - then < shortestSpan)
            return;
        const auto reads = static_cast<double>(
            std::max<std::int64_t>(0, info.counters.socketReads - before.socketReads - m_slicesSince));
        m_othersLoad =
            (info.counters.othersSeconds - before.othersSeconds + reads * secondsPerSocketRead) / (info.at - then);
    }
    m_loadSince = {info.at, info.counters};
    m_slicesSince = 0;
}

void Pacer::noteInfo(const ServerInfo& info) {
    noteLoad(info);
    m_room.reset();
    if (!info.usedMemory || info.maxMemory.value_or(0) == 0)
        return;
    const auto free = static_cast<double>(info.maxMemory.value_or(0) - *info.usedMemory);
    // A server that already refuses writes cannot be pushed into it, and only a quick purge helps it.
    if (free > leastRoom || info.hasKeysToEvict())
        m_room = std::max(free / 4, leastRoom);
}

void Pacer::noteNameLength(double meanBytes) {
    m_nameBytes += (meanBytes - m_nameBytes) / 4;
}

void Pacer::noteRoundTrip(double seconds) {
    m_roundTrip = std::min(seconds, m_roundTrip.value_or(seconds));
}

void Pacer::sent(double now, std::size_t work) {
    ++m_slicesSince;
    m_nextSend = now + static_cast<double>(work) * secondsPerKey();
}

void Pacer::answered(double now, double latency) {
    noteRoundTrip(latency);
    // Jitter delays some answers of a round; only a queue at the server delays them all.
    const double delay = latency - roundTrip();
    m_roundLeastDelay = m_roundAnswers == 0 ? delay : std::min(delay, m_roundLeastDelay);
    if (++m_roundAnswers < leastRoundAnswers || now - m_roundStart < roundTrip())
        return;
    const double change = m_roundLeastDelay > queueingDelay ? 1.25 : 0.92;
    m_secondsPerKey = std::clamp(m_secondsPerKey * change, fastestPerKey, slowestPerKey);
    m_roundStart = now;
    m_roundAnswers = 0;
}

std::size_t Pacer::sliceKeys() const {
    const double byBytes = mostSliceBytes / (m_nameBytes + framingBytes);
    return static_cast<std::size_t>(std::clamp(std::min(byBytes, keysThatFit() / 2), 1.0, usualSliceKeys));
}

std::size_t Pacer::depth() const {
    const auto keys = static_cast<double>(sliceKeys());
    const double toFillTheLink = 2 + std::floor(roundTrip() / (keys * secondsPerKey()));
    return static_cast<std::size_t>(std::clamp(std::min(toFillTheLink, keysThatFit() / keys), 1.0, mostSlices));
}

double Pacer::secondsPerKey() const {
    constexpr double lightLoad = 0.1;
    // The least and the most of the server's time to take, by urgency.
    constexpr std::array<std::pair<double, double>, 4> shares{{{0.17, 1}, {0.05, 1}, {0.05, 0.12}, {0.008, 0.008}}};
    const auto [least, most] = shares.at(static_cast<std::size_t>(m_urgency));
    if (m_othersLoad < lightLoad && most == 1)
        return m_secondsPerKey;
    // Others' load reads low while we crowd them out, so only part of what seems free is taken.
    return std::max(m_secondsPerKey, serverSecondsPerKey / std::clamp(0.7 - m_othersLoad, least, most));
}

double Pacer::keysThatFit() const {
    return m_room ? *m_room / (m_nameBytes + framingBytes) : usualSliceKeys * mostSlices;
}

} // namespace tidemark
