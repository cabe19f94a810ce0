#pragma once

#include "core/base/result.h"

#include <cstdint>

// Figures as people type them. A comma or a point may mark decimals; what could be read two ways is refused.
namespace tidemark {

/// As Redis reads sizes (1gb is 2^30, 1g is 10^9) and as people write them (1.5 GB, 1,5 GiB).
Result<std::int64_t> parseSize(const QString& text);
/// A size that is plausible as a memory limit, which a number typed without its unit is not.
Result<std::int64_t> parseLimit(const QString& text);
/// Seconds, from "90", "90 s", "2m", "1h30m" or "1.5 days". Always above zero.
Result<double> parseDuration(const QString& text);
/// A whole number, which may have its thousands grouped, or be written like 500k or 2M.
Result<std::int64_t> parseCount(const QString& text);
/// A factor such as "1.5" or "1,5x".
Result<double> parseFactor(const QString& text);
/// A ratio in (0, 1], from "75" or "75%".
Result<double> parsePercent(const QString& text);

} // namespace tidemark
