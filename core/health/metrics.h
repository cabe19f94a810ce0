#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// The picture in Prometheus's text format.
QString metricsOf(const Picture& picture, const std::vector<Finding>& findings,
                  const std::optional<Forecast>& forecast);

} // namespace tidemark
