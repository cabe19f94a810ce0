#pragma once

#include "core/connection/target.h"

#include <stop_token>

namespace tidemark {

/// Runs the target's password command in the shell, and returns the line that it prints. Blocks, and throws
/// LinkFailure or Cancelled. No message repeats the command or anything that it printed.
Bytes fetchPassword(const Target& target, const std::stop_token& stop, double patience = 30);

} // namespace tidemark
