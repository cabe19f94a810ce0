#pragma once

#include "core/connection/protocol.h"

namespace tidemark {

/// Why a server turns writes away, other than for memory.
enum class WriteFault { Save, Append, Replicas };

/// A clause about the server.
QString writeFaultText(WriteFault fault);

/// The same clause, if the reply is such a refusal.
std::optional<QString> writeFaultIn(const Reply& reply);

} // namespace tidemark
