#include "core/base/format.h"

#include "core/base/tr.h"

#include <QLocale>

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {

QString sizeText(double bytes) {
    constexpr std::array units{"B", "KB", "MB", "GB", "TB", "PB"};
    std::size_t unit = 0;
    for (; bytes >= 1023.5 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    const QString number = unit > 0 && bytes < 100 ? QString::number(bytes, 'g', 3) : QString::number(bytes, 'f', 0);
    return number + ' ' + units.at(unit);
}

QString confSizeText(std::int64_t bytes) {
    for (const auto& [shift, unit] : {std::pair{30, "gb"}, {20, "mb"}, {10, "kb"}})
        if (bytes > 0 && bytes % (std::int64_t{1} << shift) == 0)
            return QString::number(bytes >> shift) + unit;
    return QString::number(bytes);
}

QString countText(double count) {
    static const QLocale english(QLocale::English);
    return english.toString(std::llround(count));
}

QString keysText(double count) {
    return std::llround(count) == 1 ? Tr::tr("1 key") : Tr::tr("%1 keys").arg(countText(count));
}

QString percentText(double ratio, int decimals) {
    if (decimals == 0 && ratio > 0 && ratio < 0.005)
        return "<1%";
    return QString::number(ratio * 100, 'f', decimals) + '%';
}

QString fullnessText(double ratio, double redLine) {
    const bool passesForRed = ratio < redLine && std::round(ratio * 100) >= std::round(redLine * 1000) / 10;
    return passesForRed ? percentText(std::floor(ratio * 1000) / 1000, 1) : percentText(ratio);
}

QString durationText(double seconds) {
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    constexpr double day = 24 * hour;
    if (seconds < 2 * minute - 0.5)
        return Tr::tr("%1 s").arg(std::llround(seconds));
    if (seconds < 2 * hour - minute / 2)
        return Tr::tr("%1 min").arg(std::llround(seconds / minute));
    if (seconds < 2 * day - hour / 2)
        return Tr::tr("%1 h").arg(std::llround(seconds / hour));
    return Tr::tr("%1 days").arg(std::llround(seconds / day));
}

QString agoText(double seconds) {
    return seconds < 2 ? Tr::tr("now") : Tr::tr("%1 ago").arg(durationText(seconds));
}

QString rateText(double perSecond) {
    return perSecond > 0 && perSecond < 0.95 ? QString::number(perSecond, 'g', 1) : countText(perSecond);
}

QString versionText(BytesView version) {
    constexpr std::size_t longest = 16;
    if (version.size() <= longest || !std::ranges::all_of(version, isHex) || std::ranges::all_of(version, isDigit))
        return printable(version);
    return printable(version.substr(0, 8)) + "…" + printable(version.substr(version.size() - 4));
}

QString versionListText(const std::vector<Bytes>& versions, std::size_t most) {
    return printableList(versions, most, versionText);
}

} // namespace tidemark
