#pragma once

#include "core/connection/server_info.h"

namespace tidemark {

enum class Urgency {
    Waiting,    ///< a person waits for the result: use the server's idle capacity
    Background, ///< nobody waits
};

/// Decides how much work goes to one node at once, and how often. A server runs all that it has read from one
/// client before it serves the next, so work goes out in short slices, spaced in time, and the spacing widens when
/// answers start to queue. Work is counted in keys touched. No I/O.
class Pacer {
public:
    void setUrgency(Urgency urgency) { m_urgency = urgency; }
    /// Requests and replies in flight take server memory, so the room under the limit bounds them.
    void noteMemory(const ServerInfo& info);
    void noteNameLength(double meanBytes);
    void noteRoundTrip(double seconds);

    void sent(double now, std::size_t work);
    void answered(double now, double latency);

    [[nodiscard]] std::size_t sliceKeys() const;
    /// How many slices may be unanswered.
    [[nodiscard]] std::size_t depth() const;
    [[nodiscard]] double nextSend() const { return m_nextSend; }
    [[nodiscard]] double roundTrip() const { return m_roundTrip.value_or(0); }

private:
    [[nodiscard]] double secondsPerKey() const;
    [[nodiscard]] double keysThatFit() const;

    Urgency m_urgency = Urgency::Waiting;
    std::optional<double> m_roundTrip;
    std::optional<double> m_room;
    double m_nameBytes = 48;
    double m_secondsPerKey = 1e-6;
    double m_nextSend = 0;

    double m_roundStart = 0;
    int m_roundAnswers = 0;
    double m_roundLeastDelay = 0;
};

} // namespace tidemark
