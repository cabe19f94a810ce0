#pragma once

#include "core/health/findings.h"
#include "core/monitor/happening.h"

namespace tidemark {

/// Decides when to interrupt people: once when memory crosses the red line, writes are refused or the server is lost,
/// and once when that has cleared. One that soon comes back must stay clear for longer each time. No I/O.
class Alarm {
public:
    /// The most pressing comes last.
    std::vector<Happening> update(const Picture& picture, const std::vector<Finding>& findings, double now);
    /// In place of that, while the server does not answer.
    std::vector<Happening> noteSilence(const QString& cause, double now);

private:
    struct Bell {
        std::optional<double> lastCause; ///< while it sounds
        double clearedAt = never;
        double calmNeeded = 0;

        Happening start(Happening::Kind kind, const QString& text, double now);
        /// True once, when its cause has been gone for long enough.
        bool clears(bool lingers, double now);
    };

    std::map<Happening::Kind, Bell> m_bells;
    std::optional<double> m_silentSince;
};

} // namespace tidemark
