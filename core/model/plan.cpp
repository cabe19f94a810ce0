#include "core/model/plan.h"

#include "core/base/parse.h"
#include "core/base/tr.h"

#include <ranges>
#include <span>
#include <utility>

namespace tidemark {

const char* stateId(State state) {
    constexpr std::array ids{"current", "live", "pinned", "unsure", "dead"};
    return ids.at(std::to_underlying(state));
}

QString stateText(State state) {
    const std::array texts{Tr::tr("Current"), Tr::tr("Live"), Tr::tr("Pinned"), Tr::tr("Unsure"), Tr::tr("Dead")};
    return texts.at(std::to_underlying(state));
}

Result<double> parseUnusedFor(const QString& text) {
    return parseDuration(text).and_then([](double seconds) -> Result<double> {
        if (seconds < Sweep::shortest)
            return error(Tr::tr("It must be at least an hour: write it with its unit, as in 12h or 30d."));
        return seconds;
    });
}

bool Generation::isAmong(const std::set<Bytes>& names) const {
    return id.isAmong(names) || (!names.empty() && names.contains(familyName + '=' + id.version));
}

Plan& Plan::operator+=(const Plan& other) {
    doomed.insert(doomed.end(), other.doomed.begin(), other.doomed.end());
    spared.insert(spared.end(), other.spared.begin(), other.spared.end());
    heldBack.insert(heldBack.end(), other.heldBack.begin(), other.heldBack.end());
    unansweredKeys += other.unansweredKeys;
    refusal = refusal ? refusal : other.refusal;
    hold = std::max(hold, other.hold);
    return *this;
}

std::set<GenerationId> Plan::ids() const {
    std::set<GenerationId> all;
    std::ranges::transform(doomed, std::inserter(all, all.end()), &Generation::id);
    return all;
}

bool Plan::reachesBeyond(int database) const {
    return std::ranges::any_of(doomed, [database](const Generation& g) { return g.id.family.database != database; });
}

double Plan::keys() const {
    double keys = 0;
    for (const Generation& generation : doomed)
        keys += generation.removable.keys.value;
    return keys;
}

std::vector<PatternLoad> Plan::patterns() const {
    std::map<Bytes, PatternLoad> merged;
    for (const Generation& found : doomed)
        for (const PatternLoad& load : found.patterns ? std::span(*found.patterns) : std::span<const PatternLoad>())
            if (const auto [entry, isNew] = merged.try_emplace(load.pattern, load); !isNew)
                entry->second += load;
    auto all = merged | std::views::values | std::ranges::to<std::vector<PatternLoad>>();
    std::ranges::stable_sort(all, std::greater(), &PatternLoad::byteCount);
    return all;
}

double Plan::heldBytes() const {
    double bytes = 0;
    for (const Generation& generation : doomed)
        bytes += generation.heldBytes;
    return bytes;
}

std::optional<double> Plan::bytes() const {
    double bytes = 0;
    for (const Generation& generation : doomed) {
        if (!generation.measure.bytes)
            return std::nullopt;
        bytes += generation.removable.bytes;
    }
    return bytes;
}

} // namespace tidemark
