#pragma once

#include <QString>

#include <cstdint>

// Figures as people read them. Sizes are binary, as in Redis: 1 MB is 2^20 bytes.
namespace tidemark {

QString sizeText(double bytes);
/// As redis.conf takes it, without rounding: "768mb", "1gb" or a plain number of bytes.
QString confSizeText(std::int64_t bytes);
QString countText(double count);
QString keysText(double count);
QString percentText(double ratio, int decimals = 0);
QString durationText(double seconds);
QString agoText(double seconds);
QString rateText(double perSecond);

} // namespace tidemark
