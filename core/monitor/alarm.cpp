#include "core/monitor/alarm.h"

#include "core/base/tr.h"
#include "core/model/wording.h"

namespace tidemark {

Happening Alarm::Bell::start(Happening::Kind kind, const QString& text, double now) {
    constexpr double firstCalm = 5;
    constexpr double longestCalm = 900;
    constexpr double minute = 60;
    calmNeeded = now - clearedAt < longestCalm ? std::min(longestCalm, calmNeeded * 4) : firstCalm;
    lastCause = now;
    return {.kind = kind, .text = text, .isRelapse = now - clearedAt < minute};
}

bool Alarm::Bell::clears(bool lingers, double now) {
    if (lastCause && lingers)
        lastCause = now;
    if (!lastCause || now - *lastCause < calmNeeded)
        return false;
    lastCause.reset();
    clearedAt = now;
    return true;
}

std::vector<Happening> Alarm::update(const Picture& picture, const std::vector<Finding>& findings, double now) {
    using enum Happening::Kind;
    constexpr double wellClear = 0.03;
    m_silentSince.reset();
    const Memory& memory = picture.memory;
    const QString figures =
        Tr::tr("Memory: %1.").arg((memory.ratio() ? memory.ratioText() + ", " : QString()) + memoryText(picture));
    std::vector<Happening> changes;
    const auto follow = [&](Happening::Kind kind, BytesView id, bool lingers, const QString& cleared) {
        Bell& bell = m_bells[kind];
        const auto found = std::ranges::find_if(
            findings, [&](const Finding& f) { return f.id == id && f.severity == Severity::Critical; });
        if (!bell.lastCause && found != findings.end())
            changes.emplace_back(bell.start(kind, found->title + ' ' + figures, now)).detail = found->detail;
        else if (bell.clears(lingers || (picture.server.gap && kind != Unreachable),
                             now)) // the full node may be the missing one
            changes.push_back({Recovered, cleared + ' ' + figures});
    };
    follow(Unreachable, {}, false, Tr::tr("The server answers again."));
    follow(RedLine, "over_red_line", memory.ratio() >= memory.redLine - wellClear,
           Tr::tr("Memory is under the red line again."));
    follow(WritesBlocked, "writes_blocked", picture.server.info.writeFault.has_value(),
           Tr::tr("Writes are no longer blocked."));
    follow(WritesRefused, "writes_refused", memory.refusing, Tr::tr("Writes are accepted again."));
    return changes;
}

std::vector<Happening> Alarm::noteSilence(const QString& cause, double now) {
    constexpr double patience = 20; // a restart or a failover takes less
    m_silentSince = m_silentSince.value_or(now);
    Bell& bell = m_bells[Happening::Kind::Unreachable];
    bell.clears(true, now);
    if (bell.lastCause || now - *m_silentSince < patience)
        return {};
    Happening lost = bell.start(Happening::Kind::Unreachable, Tr::tr("The server cannot be watched."), now);
    lost.detail = cause;
    return {lost};
}

} // namespace tidemark
