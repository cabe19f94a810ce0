#include "core/layout/near_miss.h"

#include <algorithm>
#include <map>

#include <QRegularExpression>

namespace tidemark {

namespace {

/// A hint is followed like a proposal, so directories, names and ids must not get one.
bool couldBeAVersion(BytesView text) {
    static const QRegularExpression form(
        R"(^(blue|green|(?=.*\d)(?=.*[a-f])[0-9a-f]{3,}|(build|deploy|gen|release|rev|r|v|ver|version)[-_.]?\d[\w.-]*)$)",
        QRegularExpression::CaseInsensitiveOption);
    return QString::fromLatin1(QByteArrayView(text)).contains(form);
}

} // namespace

std::optional<NearMiss> findNearMiss(const Scheme& scheme, KeySample sample) {
    constexpr std::size_t enoughNames = 1000;
    sample = sample.first(std::min(sample.size(), enoughNames));
    for (const Layout& layout : scheme.layouts) {
        const Layout loose = layout.withShape("any").value();
        std::map<BytesView, std::size_t> missed;
        std::size_t misses = 0;
        std::size_t matches = 0;
        for (const SampledKey& key : sample) {
            if (scheme.place(key.name).kind != KeyKind::Other) {
                ++matches;
            } else if (const auto match = loose.match(key.name)) {
                ++missed[match->version];
                ++misses;
            }
        }
        // A few counters and locks beside the generations are normal.
        if (misses <= matches || misses * 10 < sample.size() || missed.size() * 8 > misses ||
            !std::ranges::all_of(missed, [](const auto& entry) { return couldBeAVersion(entry.first); }))
            continue;
        const bool allHex =
            std::ranges::all_of(missed, [](const auto& entry) { return std::ranges::all_of(entry.first, isHex); });
        const auto commonest = std::ranges::max_element(missed, {}, [](const auto& entry) { return entry.second; });
        return NearMiss{.example = Bytes(commonest->first), .layout = allHex ? layout.withShape("hex").value() : loose};
    }
    return std::nullopt;
}

} // namespace tidemark
