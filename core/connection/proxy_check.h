#pragma once

#include "core/connection/protocol.h"
#include "core/connection/target.h"

#include <stop_token>

namespace tidemark {

/// After a HangUp with this harmless command unanswered: tries it on a new connection, and throws a Failure that says
/// so if the other end is a proxy that hangs up on what it does not know.
void ruleOutProxy(Target target, std::initializer_list<BytesView> command, const std::stop_token& stop);

} // namespace tidemark
