#include "core/monitor/alarm.h"

#include <algorithm>

namespace tidemark {

std::optional<Finding> Alarm::update(const Picture& picture, const std::vector<Finding>& findings, double now) {
    constexpr double wellClear = 0.03;
    constexpr double calmSeconds = 60;
    const auto sounds = [&](BytesView id, bool lingers, std::optional<double>& last) -> std::optional<Finding> {
        const auto found = std::ranges::find_if(
            findings, [&](const Finding& f) { return f.id == id && f.severity == Severity::Critical; });
        if (last && now - *last > calmSeconds && !lingers)
            last.reset();
        const bool fresh = !last && found != findings.end();
        if (fresh || (last && lingers))
            last = now;
        return fresh ? std::optional(*found) : std::nullopt;
    };
    const auto redLine =
        sounds("over_red_line", picture.memory.ratio() >= picture.memory.redLine - wellClear, m_lastNearRedLine);
    const auto refusal = sounds("writes_refused", picture.memory.refusing, m_lastRefusal);
    return refusal ? refusal : redLine;
}

} // namespace tidemark
