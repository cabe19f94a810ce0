#pragma once

#include "core/connection/server.h"

// Setting maxmemory on a running server.
namespace tidemark {

struct LimitChange {
    enum class Outcome {
        Saved,    ///< applied, and written to the config file
        Unsaved,  ///< applied until the next restart
        Denied,   ///< the server does not allow CONFIG
        Refused,  ///< it would do harm, so it was not sent
        Unneeded, ///< the present one is enough
    };

    Outcome outcome = Outcome::Refused;
    std::optional<std::int64_t> before;
    std::int64_t wanted = 0;
    QString message;

    [[nodiscard]] bool applied() const { return outcome == Outcome::Saved || outcome == Outcome::Unsaved; }
};

/// Why this limit must not be set on this server, if that is so.
std::optional<QString> objectionToLimit(const std::vector<ServerInfo>& primaries, std::int64_t bytes);

/// "512 MB", "no limit" or "unknown".
QString limitText(std::optional<std::int64_t> maxMemory);

/// Sends CONFIG SET and reads it back. With `save`, also CONFIG REWRITE where there is a config file. Blocks.
LimitChange applyLimit(Server& server, std::int64_t bytes, bool save);

} // namespace tidemark
