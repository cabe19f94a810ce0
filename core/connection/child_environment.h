#pragma once

#include <QProcessEnvironment>

namespace tidemark {

/// This process's environment, without the variables that can hold a password.
inline QProcessEnvironment childEnvironment() {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* secret : {"REDISCLI_AUTH", "REDIS_URL", "TIDEMARK_SENTINEL_AUTH", "TIDEMARK_WEBHOOK"})
        environment.remove(secret);
    return environment;
}

} // namespace tidemark
