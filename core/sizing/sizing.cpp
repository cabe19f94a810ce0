#include "core/sizing/sizing.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {

const char* fitId(Fit fit) {
    constexpr std::array ids{"ok", "tight", "too_small"};
    return ids.at(static_cast<std::size_t>(fit));
}

Result<Sizing> computeSizing(const SizingInput& input) {
    constexpr double petabyte = 1e15;
    if (input.keys < 1 || input.keyBytes <= 0)
        return error(Tr::tr("A generation needs at least one key, of a size above zero."));
    if (input.generations < 1)
        return error(Tr::tr("The number of generations must be at least 1; a deploy needs 2."));
    if (input.headroom < 1)
        return error(Tr::tr("The headroom multiplies the peak, so it must be at least 1; 1.5 is usual."));
    Sizing sizing{.generationBytes = input.keys * input.keyBytes};
    sizing.peakBytes = input.generations * sizing.generationBytes + input.otherBytes;
    sizing.minimumBytes = sizing.peakBytes * input.headroom;
    if (sizing.minimumBytes > petabyte)
        return error(
            Tr::tr("That comes to more than a petabyte: check the number of keys and the unit of their size."));
    sizing.recommendedBytes = customarySize(sizing.minimumBytes);
    if (!input.limit)
        return sizing;
    const auto limit = static_cast<double>(*input.limit);
    if (limit < sizing.peakBytes)
        sizing.fit = Fit::TooSmall;
    else if (limit < sizing.minimumBytes)
        sizing.fit = Fit::Tight;
    else if (!input.atLeast)
        sizing.fit = Fit::Ok;
    const double generationsThatFit = std::floor((limit - input.otherBytes) / sizing.generationBytes);
    sizing.deploysWithoutPurge = std::llround(std::clamp(generationsThatFit - 1, 0.0, petabyte));
    return sizing;
}

QString fitText(const SizingInput& input, const Sizing& sizing) {
    if (!input.limit)
        return Tr::tr("There is no limit to compare with.");
    const QString limit = sizeText(static_cast<double>(*input.limit));
    QString text = Tr::tr("%1 is enough so far, but the generation has not reached its full size.").arg(limit);
    if (sizing.fit == Fit::Ok)
        text = Tr::tr("%1 is ok.").arg(limit);
    else if (sizing.fit == Fit::Tight)
        text = Tr::tr("%1 is tight: a deploy fills %2 of it.")
                   .arg(limit, percentText(sizing.peakBytes / static_cast<double>(*input.limit)));
    else if (sizing.fit == Fit::TooSmall)
        text = Tr::tr("%1 is too small: a deploy needs %2.").arg(limit, sizeText(sizing.peakBytes));
    const std::int64_t deploys = sizing.deploysWithoutPurge.value_or(0);
    if (input.atLeast && deploys > 0)
        return text;
    if (deploys == 0)
        return text + ' ' + Tr::tr("Two generations do not fit in it.");
    return text + ' ' +
           (deploys == 1 ? Tr::tr("With no purge, 1 deploy fits.")
                         : Tr::tr("With no purge, %1 deploys fit.").arg(countText(static_cast<double>(deploys))));
}

std::int64_t customarySize(double bytes) {
    for (std::int64_t power = std::int64_t{256} << 20;; power *= 2)
        for (const std::int64_t size : {power, power + power / 2})
            if (static_cast<double>(size) >= bytes)
                return size;
}

double generationsWithoutPurging(double deploysPerDay, double ttlDays) {
    return 1 + deploysPerDay * ttlDays;
}

} // namespace tidemark
