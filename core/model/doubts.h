#pragma once

#include "core/connection/server_info.h"
#include "core/model/evidence.h"

// The ways in which a server's idle times cannot be relied on.
namespace tidemark {

std::optional<Doubt> doubtAbout(const ServerInfo& node);
Doubt policyDoubt(BytesView policy);
Doubt deniedDoubt(const char* command);
Doubt replicaDoubt(const QString& problem);
Doubt gapDoubt(const QString& gap);
Doubt idsDoubt();
Doubt leftOverFromLfuDoubt();

/// LFU keeps a minute and a counter where LRU keeps the time of use, and a policy switch leaves them there. Such an
/// idle time is older than the server, and read as LFU's it names a minute in which the server was running.
bool isLeftOverFromLfu(std::int64_t idle, const ServerInfo& node, double now);

} // namespace tidemark
