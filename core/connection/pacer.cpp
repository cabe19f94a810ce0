#include "core/connection/pacer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tidemark {
namespace {

constexpr double usualSliceKeys = 200;
constexpr double mostSliceBytes = 64 << 10;
constexpr double mostSlices = 512;
constexpr double leastRoom = 12 << 10; // fits in the buffers that every client has anyway
// What is in flight reaches the server a slice at a time, unless the server stalls and then reads it all at once.
constexpr double stallAllowance = 0.002; // of maxmemory
constexpr double framingBytes = 40;

constexpr double fastestPerKey = 0.5e-6;
constexpr double slowestPerKey = 20e-6;
constexpr double queueingDelay = 0.8e-3;
constexpr int leastRoundAnswers = 8;
constexpr double nearby = 0.5e-3;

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
        if (const double spent = info.counters.ownSeconds - before.ownSeconds; spent > 0 && m_workSince > 1000)
            m_costPerKey = std::clamp((spent + static_cast<double>(m_slicesSince) * secondsPerSocketRead) /
                                          static_cast<double>(m_workSince),
                                      0.3e-6, 5e-6);
    }
    m_loadSince = {info.at, info.counters};
    m_slicesSince = 0;
    m_workSince = 0;
}

void Pacer::noteInfo(const ServerInfo& info) {
    noteLoad(info);
    m_room.reset();
    m_wasFull = m_wasFull || info.isFull();
    if (!info.usedMemory || info.maxMemory.value_or(0) == 0)
        return;
    const auto free = static_cast<double>(info.maxMemory.value_or(0) - *info.usedMemory);
    // A server that already refuses writes cannot be pushed into it, and only a quick purge helps it.
    if (free > leastRoom || info.hasKeysToEvict())
        m_room = Room{std::max(free / 4, leastRoom),
                      std::max({free / 4, leastRoom, static_cast<double>(*info.maxMemory) * stallAllowance})};
}

void Pacer::noteNameLength(double meanBytes) {
    m_nameBytes += (meanBytes - m_nameBytes) / 4;
}

void Pacer::noteRoundTrip(double seconds) {
    m_roundTrip = std::min(seconds, m_roundTrip.value_or(seconds));
}

void Pacer::sent(double now, std::size_t work) {
    ++m_slicesSince;
    // A sleep runs over by a little, which the next interval makes up for.
    const double interval = static_cast<double>(work) * secondsPerKey();
    m_nextSend = std::max(m_nextSend, now - interval / 2) + interval;
}

double Pacer::timeOnTheWire(double delay, std::size_t bytes) {
    constexpr std::size_t leastToMeasure = 4 << 10;
    constexpr double narrow = 8 / 200e6; // above 200 Mbit/s, what is measured is the server's own work
    if (bytes >= leastToMeasure) {
        const double seen = delay / static_cast<double>(bytes);
        m_secondsPerByte = std::min(seen, m_secondsPerByte.value_or(seen));
    }
    const double perByte = m_secondsPerByte.value_or(0);
    return perByte > narrow && roundTrip() > nearby ? perByte * static_cast<double>(bytes) : 0;
}

void Pacer::answered(double now, double latency, std::size_t work, std::size_t bytes) {
    m_workSince += work;
    noteRoundTrip(latency);
    // Jitter delays some answers of a round; only a queue at the server delays them all.
    const double delay =
        latency - roundTrip() - timeOnTheWire(latency - roundTrip(), bytes) - static_cast<double>(work) * m_costPerKey;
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
    return static_cast<std::size_t>(std::clamp(std::min(byBytes, keysThatFit(&Room::slice) / 2), 1.0, usualSliceKeys));
}

std::size_t Pacer::depth() const {
    const auto keys = static_cast<double>(sliceKeys());
    const double toFillTheLink = 2 + std::floor(1.1 * roundTrip() / (keys * secondsPerKey()));
    return static_cast<std::size_t>(
        std::clamp(std::min(toFillTheLink, keysThatFit(&Room::inFlight) / keys), 1.0, mostSlices));
}

double Pacer::secondsPerKey() const {
    constexpr double lightLoad = 0.1;
    constexpr double farShare = 0.58;
    // The least and the most of the server's time to take, by urgency.
    constexpr std::array<std::pair<double, double>, 5> shares{
        {{0.2, 1}, {0.05, 1}, {0.05, 0.35}, {0.05, 0.12}, {0.008, 0.008}}};
    const auto [least, most] = shares.at(std::to_underlying(m_urgency));
    // A server that refuses writes is failing its clients already, and only the end of the work helps them.
    if (m_wasFull && m_urgency == Urgency::Waiting && m_othersLoad < lightLoad * 5)
        return m_secondsPerKey;
    // Nearby, each answer releases the next slice. Far away nothing does, and a server kept nearly full builds a queue.
    if (m_othersLoad < lightLoad && most == 1)
        return std::max(m_secondsPerKey, roundTrip() < nearby ? 0 : m_costPerKey / farShare);
    // Others' load reads low while we crowd them out, so only part of what seems free is taken.
    return std::max(m_secondsPerKey, m_costPerKey / std::clamp(0.7 - m_othersLoad, least, most));
}

double Pacer::keysThatFit(double Room::* bytes) const {
    return m_room ? (*m_room).*bytes / (m_nameBytes + framingBytes) : usualSliceKeys * mostSlices;
}

} // namespace tidemark
