#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// Decides when to interrupt a person: once when memory crosses the red line, and once when writes are refused.
/// Neither sounds again until its cause has been well clear for a minute. No I/O.
class Alarm {
public:
    std::optional<Finding> update(const Picture& picture, const std::vector<Finding>& findings, double now);

private:
    std::optional<double> m_lastNearRedLine; ///< while it has sounded
    std::optional<double> m_lastRefusal;
};

} // namespace tidemark
