#pragma once

#include <span>

namespace tidemark {

/// How a framework usually versions its keys. The literal parts are examples, for a person to change.
struct Preset {
    const char* name;
    const char* layouts; ///< one to a line
    const char* keepGlobs = "";
};

std::span<const Preset> presets();

} // namespace tidemark
