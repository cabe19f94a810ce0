#include "core/health/server_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>

namespace tidemark {

std::optional<Finding> writesBlocked(const Picture& picture) {
    if (!picture.server.info.writeFault)
        return std::nullopt;
    return Finding{
        .id = "writes_blocked",
        .severity = Severity::Critical,
        .title = Tr::tr("Redis is refusing writes, because %1.").arg(*picture.server.info.writeFault),
        .detail = Tr::tr("This is not about maxmemory, and a purge is refused too. The server's log has the details.")};
}

std::optional<Finding> incomplete(const Picture& picture) {
    if (!picture.server.gap)
        return std::nullopt;
    return Finding{
        .id = "incomplete",
        .severity = Severity::Critical,
        .title = Tr::tr("These figures are incomplete, because %1.").arg(*picture.server.gap),
        .detail = Tr::tr("Some keys are not counted, and nothing is called dead, until every node is up and settled.")};
}

std::optional<Finding> noLimit(const Picture& picture) {
    const auto& maxMemory = picture.server.info.maxMemory;
    if (picture.memory.limit || !picture.memory.used)
        return std::nullopt;
    return Finding{
        .id = "no_limit",
        .title = maxMemory ? Tr::tr("This server has no memory limit.")
                           : Tr::tr("This server does not report its memory limit."),
        .detail =
            maxMemory
                ? Tr::tr("It can grow until its host runs out. Set maxmemory, or give a limit to measure against.")
                : Tr::tr("Give a limit to measure against, such as the size of your plan."),
        .remedy = Remedy::TypeLimit};
}

std::optional<Finding> limitAboveMaxMemory(const Picture& picture) {
    const auto lower = std::ranges::find_if(picture.server.primaries, [&](const ServerInfo& node) {
        return node.maxMemory > 0 && node.maxMemory < picture.rules.limit;
    });
    if (lower == picture.server.primaries.end())
        return std::nullopt;
    return Finding{.id = "limit_above_maxmemory",
                   .severity = Severity::Warning,
                   .title = Tr::tr("Your limit of %1 is above the server's maxmemory of %2.")
                                .arg(sizeText(static_cast<double>(*picture.rules.limit)),
                                     sizeText(static_cast<double>(*lower->maxMemory))),
                   .detail =
                       Tr::tr("The server is full before these figures say so. Clear your limit, or raise maxmemory."),
                   .remedy = Remedy::TypeLimit};
}

std::optional<Finding> commandDenied(const Picture& picture) {
    const bool unsized =
        std::ranges::any_of(picture.databases, [](const DatabaseLoad& database) { return !database.bytes; });
    if (!picture.server.info.denied && !(unsized && picture.keyspace.sizesDenied))
        return std::nullopt;
    const bool info = picture.server.info.denied;
    return Finding{.id = "command_denied",
                   .title = Tr::tr("The server does not allow %1.").arg(info ? "INFO" : "MEMORY USAGE"),
                   .detail = info ? Tr::tr("Grant +info to see used memory, the limit and rates.")
                                  : Tr::tr("Keys are counted; grant +memory|usage on all keys to see their sizes.")};
}

} // namespace tidemark
