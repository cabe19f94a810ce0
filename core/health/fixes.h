#pragma once

#include "core/health/findings.h"

namespace tidemark {

/// The command line that carries out a finding's remedy on this server, if there is one.
QString fixFor(const Finding& finding, const Picture& picture);

} // namespace tidemark
