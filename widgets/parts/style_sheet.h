#pragma once

#include "widgets/parts/theme.h"

namespace tidemark {

/// Widgets pick their rules with the "role" and "tone" properties.
QString styleSheetOf(const Theme& theme);

} // namespace tidemark
