#include "core/monitor/happening.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <utility>

namespace tidemark {

const char* Happening::id() const {
    constexpr std::array ids{"connected",      "deploy",         "rollback",    "limit",    "red_line",
                             "writes_refused", "writes_blocked", "unreachable", "recovery", "purge",
                             "purge_failed",   "returned",       "notice"};
    return ids.at(std::to_underlying(kind));
}

Happening happeningOf(const Event& event) {
    const QString name = (printable(event.familyName) + ' ' + printable(event.subject)).trimmed();
    switch (event.kind) {
    case Event::Kind::Deploy:
        return Happening{Happening::Kind::Deploy, Tr::tr("%1 has been deployed.").arg(name)};
    case Event::Kind::Rollback:
        return Happening{Happening::Kind::Rollback, Tr::tr("There has been a rollback to %1.").arg(name)};
    case Event::Kind::Limit:
        return Happening{Happening::Kind::Limit, Tr::tr("maxmemory is now %1.").arg(name)};
    case Event::Kind::Purge:
        break;
    }
    return {Happening::Kind::Purge, event.label()};
}

Happening happeningOf(const Report& report) {
    QStringList detail{report.why, report.heldBack};
    if (!report.spared.empty())
        detail << Tr::tr("Spared %1: %2.").arg(report.spared.front().name, report.spared.front().reason);
    return {.kind = report.purged.empty() ? Happening::Kind::PurgeFailed : Happening::Kind::Purge,
            .text = (report.title() + ' ' + report.detail()).trimmed(),
            .detail = detail.join(' ').simplified(),
            .removedKeys = report.removedKeys()};
}

} // namespace tidemark
