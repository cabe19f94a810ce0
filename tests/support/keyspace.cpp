#include "tests/support/keyspace.h"

#include "core/verdict/compose.h"

#include <cmath>

namespace tidemark {
namespace {

GenerationId idOf(const Scheme& scheme, const Scheme::Place& place) {
    return {Bytes(place.name), {0, scheme.layouts[place.layout].text(), Bytes(place.scope)}};
}

} // namespace

Picture pictureOf(const std::vector<SimulatedKey>& keys, const Rules& rules, std::size_t every) {
    constexpr double now = 1e7;
    Observation seen{.keyspace = {.scheme = rules.scheme, .walked = true, .evidence = {.now = now}}};
    std::map<GroupId, std::vector<Bytes>> names;
    std::map<GroupId, std::vector<Stamp>> stamps;
    for (const SimulatedKey& key : keys) {
        const Scheme::Place place = rules.scheme.place(key.name);
        const std::size_t lot = std::hash<Bytes>()(key.name);
        if (place.kind != KeyKind::Generation || lot % every != 0)
            continue;
        const GenerationId id = idOf(rules.scheme, place);
        Usage& usage = seen.keyspace.evidence.generations[id];
        usage.names.note(nameHashOf(key.name, place.name));
        usage.noteUse(key.name, nameHashOf(key.name, place.name), now - std::floor(key.idle));
        seen.keyspace.census[GroupId::of(id)].keys.value += static_cast<double>(every);
        stamps[GroupId::of(id)].push_back(
            {now - std::floor(key.idle), key.secondsLeft ? std::optional(now + *key.secondsLeft) : std::nullopt});
        if (std::vector<Bytes>& some = names[GroupId::of(id)]; some.size() < 40 && (some.size() < 10 || lot % 7 == 0))
            some.push_back(key.name);
    }
    for (auto& [id, some] : names)
        seen.keyspace.census[id].names = std::make_shared<std::vector<Bytes>>(std::move(some));
    for (auto& [id, some] : stamps)
        seen.keyspace.census[id].stamps = std::make_shared<std::vector<Stamp>>(std::move(some));
    return compose(std::move(seen), rules);
}

std::vector<SimulatedKey> afterPurge(std::vector<SimulatedKey> keys, const Rules& rules) {
    const std::set<GenerationId> doomed = pictureOf(keys, rules).plan.ids();
    std::erase_if(keys, [&](const SimulatedKey& key) {
        const Scheme::Place place = rules.scheme.place(key.name);
        return place.kind == KeyKind::Generation && doomed.contains(idOf(rules.scheme, place));
    });
    return keys;
}

} // namespace tidemark
