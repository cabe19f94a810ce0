#pragma once

#include "core/connection/server_info.h"

namespace tidemark {

enum class Urgency {
    Waiting,    ///< a person waits for the result: use the server's idle capacity, and a fifth of a busy one
    Watching,   ///< the same, but take almost nothing from a busy server
    Ahead,      ///< a person may soon wait: a third of an idle server
    Background, ///< nobody waits, and it is short
    Trickle,    ///< nobody waits, and it is long: about 1% of the server
};

/// Decides how much work goes to one node at once, and how often. A server runs all that it has read from one
/// client before it serves the next, so work goes out in short slices, spaced in time, and the spacing widens when
/// answers start to queue. Work is counted in keys touched. No I/O.
class Pacer {
public:
    void setUrgency(Urgency urgency) { m_urgency = urgency; }
    /// Requests and replies in flight take server memory, so the room under the limit bounds them.
    /// The server's counters show how busy its other clients keep it.
    void noteInfo(const ServerInfo& info);
    void noteNameLength(double meanBytes);
    void noteRoundTrip(double seconds);

    void sent(double now, std::size_t work);
    /// `bytes` are of the slice and its replies.
    void answered(double now, double latency, std::size_t work, std::size_t bytes);

    [[nodiscard]] std::size_t sliceKeys() const;
    /// How many slices may be unanswered.
    [[nodiscard]] std::size_t depth() const;
    [[nodiscard]] double secondsPerKey() const;
    [[nodiscard]] double nextSend() const { return m_nextSend; }
    [[nodiscard]] double roundTrip() const { return m_roundTrip.value_or(0); }

private:
    struct Room {
        double slice = 0;
        double inFlight = 0;
    };

    void noteLoad(const ServerInfo& info);
    /// The part of a delay that a narrow link takes even with no queue, going by the quickest slice so far.
    double timeOnTheWire(double delay, std::size_t bytes);
    [[nodiscard]] double keysThatFit(double Room::* bytes) const;

    Urgency m_urgency = Urgency::Waiting;
    bool m_wasFull = false;
    std::optional<double> m_roundTrip;
    std::optional<double> m_secondsPerByte;
    std::optional<Room> m_room;
    double m_nameBytes = 48;
    double m_secondsPerKey = 1e-6;
    double m_nextSend = 0;

    double m_othersLoad = 0; ///< as a share of the server's time
    std::optional<std::pair<double, ServerInfo::Counters>> m_loadSince;
    std::int64_t m_slicesSince = 0;
    std::size_t m_workSince = 0;
    double m_costPerKey = 1e-6; ///< in the server's time, as measured

    double m_roundStart = 0;
    int m_roundAnswers = 0;
    double m_roundLeastDelay = 0;
};

} // namespace tidemark
