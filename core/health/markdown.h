#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// A summary for an incident channel. Names from the server stay plain text in it.
QString markdownOf(const QString& name, const Picture& picture, const std::vector<Finding>& findings);

} // namespace tidemark
