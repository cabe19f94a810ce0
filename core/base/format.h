#pragma once

#include "core/base/bytes.h"

#include <cstdint>

// Figures as people read them. Sizes are binary, as in Redis: 1 MB is 2^20 bytes.
namespace tidemark {

QString sizeText(double bytes);
/// As redis.conf takes it, without rounding: "768mb", "1gb" or a plain number of bytes.
QString confSizeText(std::int64_t bytes);
QString countText(double count);
QString keysText(double count);
QString percentText(double ratio, int decimals = 0);
/// A percentage that never rounds up to the red line from below it.
QString fullnessText(double ratio, double redLine);
QString durationText(double seconds);
QString agoText(double seconds);
QString rateText(double perSecond);

/// For sentences and labels, where a long hash is shortened to "4b2e3928…76d4". Tables and JSON have all of it.
QString versionText(BytesView version);
QString versionListText(const std::vector<Bytes>& versions, std::size_t most = 8);

} // namespace tidemark
