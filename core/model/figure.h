#pragma once

#include <QString>

#include <cstdint>
#include <optional>

namespace tidemark {

/// A measured amount with its 95% margin.
struct Figure {
    double value = 0;
    std::optional<double> margin = 0; ///< 0 if exact; empty if the sample is too small to judge

    [[nodiscard]] bool isExact() const { return margin == 0; }
    /// " ±2%", " (rough)", or nothing if exact.
    [[nodiscard]] QString marginText() const;
    /// The sum of independent figures.
    Figure& operator+=(const Figure& other);
};

Figure operator*(const Figure& a, const Figure& b);

/// How many of `population` things have a property that `found` of `asked` had.
Figure shareOf(double population, std::int64_t found, std::int64_t asked, bool withRepeats);

/// Sizes of some keys of one group.
class SizeSample {
public:
    /// `margin` is that of a size which was itself sampled.
    void add(double bytes, double margin = 0);
    void merge(const SizeSample& other);

    [[nodiscard]] std::int64_t count() const { return m_count; }
    [[nodiscard]] Figure sum() const { return {m_sum, m_margins}; }
    /// How many keys like these it takes to know their mean to within 2%.
    [[nodiscard]] double keysForTwoPercent() const;
    /// The mean size in the whole group, of which `unmeasuredShare` is not in this sample.
    [[nodiscard]] Figure mean(double unmeasuredShare = 1) const;

private:
    std::int64_t m_count = 0;
    double m_sum = 0;
    double m_squares = 0;
    double m_largest = 0;
    double m_margins = 0;
};

} // namespace tidemark
