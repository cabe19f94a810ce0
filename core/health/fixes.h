#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// The commands that clear a finding on this server, if some are known to, at no risk to its data or its writes.
QString fixFor(const Finding& finding, const Picture& picture, const std::optional<Forecast>& forecast);

} // namespace tidemark
