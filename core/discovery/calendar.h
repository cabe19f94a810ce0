#pragma once

#include "core/base/bytes.h"

#include <span>

// Days, weeks and limiter windows hold the same names and take over from one another, exactly as versions do.
namespace tidemark {

/// The values name periods: years, months, hours, round times, or days with few gaps other than weekends.
bool namesPeriods(std::span<const BytesView> values);

/// These moments, in order, come at a steady step. Deploys do not.
bool keepsTime(std::span<const double> moments);

} // namespace tidemark
