#include "core/purge/sweep_tally.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/pattern.h"
#include "core/model/wording.h"

namespace tidemark {

void SweepTally::note(const GroupId& group, const ProbedKey& key, KeyFate fate, double now) {
    constexpr std::size_t firstNames = 100;
    constexpr std::size_t mostNames = 150;
    constexpr std::size_t crowd = 1000;
    if (fate != KeyFate::Cache && fate != KeyFate::Unanswered) {
        ++(fate == KeyFate::InUse ? m_recent : m_kept);
        return;
    }
    Found& found = m_found[group];
    Measure& measure = found.keys.measure;
    const auto bytes = static_cast<double>(key.bytes.value_or(0));
    Portion& portion = fate == KeyFate::Cache ? found.keys.removable : found.keys.unanswered;
    portion += {{1}, bytes};
    measure.keys.value += 1;
    measure.withoutTtl = Figure{measure.withoutTtl.value_or(Figure()).value + (key.traits->expires ? 0 : 1)};
    if (key.bytes)
        measure.bytes = Figure{measure.byteCount() + bytes};
    if (!key.traits->expires)
        ++measure.portions[*key.traits].keys.value;
    found.keys.verdict.idle = std::min(now - key.usedAt, found.keys.verdict.idle.value_or(now - key.usedAt));
    if (fate == KeyFate::Cache) {
        PatternTally& tally = found.removable.tallyOf(key.name);
        ++tally.keys;
        tally.sizes.add(bytes);
        tally.withoutTtl += key.traits->expires ? 0 : 1;
        tally.idle = std::min(Idle{now - key.usedAt}, tally.idle.value_or(Idle{now - key.usedAt}));
    }
    // One of each pattern too, so that a few records among many fragments are seen.
    const bool hasRoom = found.names.size() < (m_found.size() > crowd ? 3 : mostNames);
    if (hasRoom && (found.patterns.insert(patternOf(key.name)).second || found.names.size() < firstNames))
        found.names.push_back(discreetName(key.name));
}

void SweepTally::addTo(Picture& picture, double overheadPerKey) {
    for (auto& [group, found] : m_found) {
        Generation& keys = picture.keyspace.swept.emplace_back(found.keys);
        keys.id = group.generation();
        const Generation* whole = picture.find(keys.id);
        keys.name = whole != nullptr ? whole->name : prefixText(group.name);
        keys.familyName = whole != nullptr ? whole->familyName : Bytes();
        keys.verdict.state = whole != nullptr ? whole->verdict.state : State::Unsure;
        keys.measure.names = std::make_shared<const std::vector<Bytes>>(found.names);
        std::vector<PatternLoad> patterns;
        for (const auto& [pattern, tally] : found.removable.finish())
            patterns.push_back({.pattern = pattern,
                                .keys = {static_cast<double>(tally.keys)},
                                .bytes = keys.measure.bytes ? std::optional(Figure{tally.sizes.sum()}) : std::nullopt,
                                .withoutTtl = Figure{static_cast<double>(tally.withoutTtl)},
                                .idle = tally.idle});
        keys.patterns = std::make_shared<const std::vector<PatternLoad>>(std::move(patterns));
        keys.heldBytes = keys.removable.bytes;
        keys.removable.bytes += overheadPerKey * keys.removable.keys.value;
    }
    picture.kept = {.keys = {static_cast<double>(m_kept)}};
}

std::optional<Spared> SweepTally::recent(const Sweep& sweep) const {
    if (m_recent == 0)
        return std::nullopt;
    return Spared{.id = {sweep.glob},
                  .name = keysText(static_cast<double>(m_recent)),
                  .state = State::Live,
                  .reason = Tr::tr("not known to have gone unused for %1").arg(durationText(sweep.unusedFor))};
}

} // namespace tidemark
