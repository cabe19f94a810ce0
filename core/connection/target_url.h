#pragma once

#include "core/connection/target.h"

// Targets as people type them. Errors never repeat the text, which may hold a password.
namespace tidemark {

/// Reads "host", "host:port", a socket's path, a URL as the usual clients write it, or a connection string such as
/// "host:6380,password=…,ssl=True".
Result<Target> parseTarget(const QString& text);

/// What a URL cannot say, as typed.
struct Route {
    QString sshHost, caFile, certificateFile, keyFile, fingerprint;
};

/// Sets the parts of the route that are not blank. Any TLS part turns TLS on.
Result<Target> withRoute(Target target, const Route& route);

} // namespace tidemark
