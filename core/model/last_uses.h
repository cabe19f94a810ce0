#pragma once

#include "core/base/bytes.h"

#include <cstdint>
#include <vector>

namespace tidemark {

/// A key's name without its version, hashed. The same name has the same hash in every generation.
using NameHash = std::uint32_t;
/// `version` is a view into `key`.
NameHash nameHashOf(BytesView key, BytesView version);

/// When each of a generation's keys was last used. Past a limit it keeps the latest uses and a fair sample of the rest.
class LastUses {
public:
    static constexpr std::size_t most = 20'000;
    static constexpr std::size_t latestKept = 200;

    void note(NameHash name, double usedAt);
    void merge(const LastUses& other);
    /// One for each key, earliest first.
    [[nodiscard]] std::vector<double> moments() const;
    /// About how many fall in each of `bins` equal parts of a time.
    [[nodiscard]] std::vector<int> histogram(double from, double to, std::size_t bins) const;

private:
    struct Use {
        NameHash name = 0;
        std::int32_t ticks = 0;
    };
    static void tidy(std::vector<Use>& uses);

    std::vector<Use> m_uses;
    std::size_t m_tidied = 0;
};

/// The lowest hashes of a generation's names. Two sketches show how many names their generations share.
class NameSketch {
public:
    static constexpr std::size_t most = 256;

    void note(NameHash name);
    void merge(const NameSketch& other);
    /// In rising order.
    [[nodiscard]] std::vector<NameHash> hashes() const;

private:
    std::vector<NameHash> m_hashes; ///< in no order, and up to twice as many as are needed
    NameHash m_limit = ~NameHash();
};

} // namespace tidemark
