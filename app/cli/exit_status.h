#pragma once

namespace tidemark {

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitRefused = 3;
constexpr int exitUnknown = 3; // of check

} // namespace tidemark
