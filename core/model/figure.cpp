#include "core/model/figure.h"

#include "core/base/tr.h"

#include <cmath>

namespace tidemark {
namespace {

constexpr double z95 = 1.96;
constexpr std::int64_t smallestSample = 30;

} // namespace

QString Figure::marginText() const {
    if (!margin || (*margin > 0 && *margin >= value))
        return Tr::tr(" (rough)");
    return *margin == 0 ? QString() : QString(" ±%1%").arg(std::max(1LL, std::llround(*margin / value * 100)));
}

Figure& Figure::operator+=(const Figure& other) {
    // A rough part may be off by all of itself, which matters little if it is a small part.
    const bool rough = (!margin && value > other.value) || (!other.margin && other.value > value);
    const double both = std::hypot(margin.value_or(value), other.margin.value_or(other.value));
    value += other.value;
    margin = rough ? std::nullopt : std::optional(both);
    return *this;
}

Figure operator*(const Figure& a, const Figure& b) {
    if (!a.margin || !b.margin)
        return {.value = a.value * b.value, .margin = std::nullopt};
    return {.value = a.value * b.value, .margin = std::hypot(*a.margin * b.value, *b.margin * a.value)};
}

Figure shareOf(double population, std::int64_t found, std::int64_t asked, bool withRepeats) {
    const auto n = static_cast<double>(asked);
    const double value = asked == 0 ? 0 : population * static_cast<double>(found) / n;
    if (!withRepeats && n >= population)
        return {.value = value};
    if (asked < smallestSample)
        return {.value = value, .margin = std::nullopt};
    // Agresti and Coull's interval, which holds for shares near 0 and 1 too.
    const double share = (static_cast<double>(found) + 2) / (n + 4);
    const double unseen = withRepeats ? 1 : 1 - n / population;
    return {.value = value, .margin = population * (z95 * std::sqrt(share * (1 - share) / (n + 4) * unseen) + 1 / n)};
}

void SizeSample::add(double bytes, double margin) {
    m_margins += margin;
    ++m_count;
    m_sum += bytes;
    m_squares += bytes * bytes;
    m_largest = std::max(m_largest, bytes);
}

void SizeSample::merge(const SizeSample& other) {
    m_count += other.m_count;
    m_sum += other.m_sum;
    m_margins += other.m_margins;
    m_squares += other.m_squares;
    m_largest = std::max(m_largest, other.m_largest);
}

double SizeSample::keysForTwoPercent() const {
    constexpr double aim = 0.012; // leaves room for the tail, and for a spread that these keys understate
    const double spread = m_sum > 0 ? m_squares * static_cast<double>(m_count) / (m_sum * m_sum) - 1 : 0;
    return spread * (z95 / aim) * (z95 / aim);
}

Figure SizeSample::mean(double unmeasuredShare) const {
    const auto n = static_cast<double>(m_count);
    const double mean = m_count == 0 ? 0 : m_sum / n;
    const double sampled = m_count == 0 ? 0 : m_margins / n;
    if (unmeasuredShare <= 0)
        return {.value = mean, .margin = sampled};
    if (m_count < smallestSample)
        return {.value = mean, .margin = std::nullopt};
    const double variance = std::max(0.0, (m_squares - n * mean * mean) / (n - 1));
    // With a heavy tail, a sample that missed the giants understates its own spread. The largest key seen stands in
    // for them. The last term keeps a sample of equal sizes from passing for an exact count.
    constexpr double giantsMissed = 2;
    const double tail = giantsMissed * (m_largest - mean) / n + mean / n;
    return {.value = mean, .margin = std::sqrt(unmeasuredShare) * (z95 * std::sqrt(variance / n) + tail) + sampled};
}

} // namespace tidemark
