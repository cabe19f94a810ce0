#pragma once

#include <QString>

#include <cstdint>

namespace tidemark {

// A limit as lines for the files that start a server.

QString redisConfLines(std::int64_t bytes);
/// A container needs more than maxmemory: for fragmentation and buffers, and for pages copied during a fork.
std::int64_t containerBytes(std::int64_t limit, bool forks);
QString composeLines(std::int64_t bytes, bool forks);

} // namespace tidemark
