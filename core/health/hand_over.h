#pragma once

#include "core/health/findings.h"

// A picture in the formats of other tools. Names from the server stay plain text in each.
namespace tidemark {

/// For an incident channel.
QString markdownOf(const QString& name, const Picture& picture, const std::vector<Finding>& findings);

/// Prometheus's text format.
QString metricsOf(const Picture& picture, const std::vector<Finding>& findings,
                  const std::optional<Forecast>& forecast);

} // namespace tidemark
