#pragma once

#include "core/history/event.h"
#include "core/purge/report.h"

namespace tidemark {

/// One thing that has happened on a watched server.
struct Happening {
    enum class Kind {
        Connected,
        Deploy,
        Rollback,
        Limit,
        RedLine,
        WritesRefused,
        WritesBlocked,
        Unreachable,
        Recovered,
        Purge,
        PurgeFailed,
        Returned,
        Notice
    };

    Kind kind = Kind::Notice;
    QString text;           ///< names no key
    QString detail;         ///< may name keys, so it is sent nowhere
    bool isRelapse = false; ///< an alarm that cleared within the last minute
    std::int64_t removedKeys = 0;

    /// Its name in a log.
    [[nodiscard]] const char* id() const;
    [[nodiscard]] bool startsAlarm() const { return kind >= Kind::RedLine && kind <= Kind::Unreachable; }
    /// Worth a message to a team.
    [[nodiscard]] bool isAlert() const { return kind >= Kind::RedLine && kind <= Kind::Purge; }
};

Happening happeningOf(const Event& event);
Happening happeningOf(const Report& report);

} // namespace tidemark
