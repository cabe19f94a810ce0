#include "core/model/measure.h"

namespace tidemark {

std::size_t ttlBucket(std::optional<double> secondsLeft) {
    constexpr std::array bounds{60, 600, 3600, 6 * 3600, 86400, 7 * 86400};
    return secondsLeft ? std::ranges::lower_bound(bounds, *secondsLeft) - bounds.begin() : bounds.size() + 1;
}

Portion& Portion::operator+=(const Portion& other) {
    keys += other.keys;
    bytes += other.bytes;
    examples.insert(examples.end(), other.examples.begin(), other.examples.end());
    return *this;
}

Measure& Measure::operator+=(const Measure& other) {
    keys += other.keys;
    if (bytes && other.bytes)
        *bytes += *other.bytes;
    else
        bytes.reset();
    return *this;
}

} // namespace tidemark
