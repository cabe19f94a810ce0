#include "core/model/doubts.h"

#include "core/base/tr.h"

namespace tidemark {
namespace {

QString explicitPurge() {
    return Tr::tr("Name the deployed version and purge all but that one (--all-but VERSION).");
}

} // namespace

std::optional<Doubt> doubtAbout(const ServerInfo& node) {
    if (node.denied)
        return deniedDoubt("INFO");
    if (!node.policyRecordsReads())
        return policyDoubt(node.policy);
    if (node.isForking)
        return Doubt{.cause = Tr::tr("a background save is running, which hides reads"),
                     .remedy = Tr::tr("Run it again when the save has ended.")};
    return std::nullopt;
}

Doubt policyDoubt(BytesView policy) {
    return {.cause = Tr::tr("the %1 policy does not record when keys are read").arg(printable(policy)),
            .remedy = explicitPurge()};
}

Doubt deniedDoubt(const char* command) {
    return {.cause = Tr::tr("the server does not allow %1").arg(command),
            .remedy = Tr::tr("Grant it to this user, or name the deployed version and purge all but that one "
                             "(--all-but VERSION).")};
}

Doubt replicaDoubt(const QString& problem) {
    return {.kind = Doubt::Kind::Replica,
            .cause = problem,
            .remedy = Tr::tr("If your application does not read from replicas, say so (--ignore-replicas).")};
}

Doubt gapDoubt(const QString& gap) {
    return {
        .kind = Doubt::Kind::Gap, .cause = gap, .remedy = Tr::tr("Run it again when every node is up and settled.")};
}

Doubt idsDoubt() {
    return {.kind = Doubt::Kind::Ids,
            .cause = Tr::tr("the layout finds over 1,000 versions, so it is catching ids"),
            .remedy = Tr::tr("Move {version} to the part of the key that changes with a deploy.")};
}

Doubt leftOverFromLfuDoubt() {
    return {.cause = Tr::tr("some idle times cannot be true, as after a switch from an LFU policy"),
            .remedy = explicitPurge()};
}

bool isLeftOverFromLfu(std::int64_t idle, const ServerInfo& node, double now) {
    constexpr std::int64_t lruClockMask = (1 << 24) - 1;
    constexpr std::int64_t lfuMinuteMask = (1 << 16) - 1;
    constexpr std::int64_t slack = 5;
    if (!node.uptime || !node.unixTime)
        return false;
    const auto sinceInfo = static_cast<std::int64_t>(now - node.at);
    const std::int64_t uptime = *node.uptime + sinceInfo;
    if (idle <= uptime + slack)
        return false;
    const std::int64_t unixTime = static_cast<std::int64_t>(*node.unixTime) + sinceInfo;
    const std::int64_t stampedMinute = ((unixTime - idle + slack) & lruClockMask) >> 8;
    const std::int64_t minutesAgo = (unixTime / 60 + 1 - stampedMinute) & lfuMinuteMask;
    return minutesAgo <= uptime / 60 + 3;
}

} // namespace tidemark
