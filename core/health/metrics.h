#pragma once

#include "core/health/findings.h"

namespace tidemark {

struct ServerState {
    QString name;
    std::shared_ptr<const Picture> picture; ///< null while it does not answer
    std::vector<Finding> findings;
    std::optional<Forecast> forecast;
    double seenAt = 0; ///< Unix time; 0 if never
};

/// In Prometheus's text format, with each series labelled by its server.
QString metricsOf(const std::vector<ServerState>& servers);

} // namespace tidemark
