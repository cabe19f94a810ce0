#pragma once

#include "core/result.h"
#include "core/text/bytes.h"

namespace tidemark {

/// Where a server is and how to log in to it.
struct Target {
    static constexpr quint16 usualPort = 6379;

    QString host = "127.0.0.1";
    quint16 port = usualPort;
    QString socketPath; ///< if set, a Unix socket takes the place of host and port
    int database = 0;
    Bytes user;
    Bytes password;
    bool readOnly = false;

    /// "host:port" or the socket's path.
    [[nodiscard]] QString address() const;
    /// The address, with the database unless it is 0.
    [[nodiscard]] QString label() const;
    /// A URL without user or password, which names this database in settings and history.
    [[nodiscard]] QString identity() const;
    [[nodiscard]] bool isLocal() const;
};

/// Reads "host", "host:port", a socket's path, or a redis:// or unix:// URL. Errors never repeat the text, which
/// may hold a password.
Result<Target> parseTarget(const QString& text);

} // namespace tidemark
