#include "core/model/picture.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>

namespace tidemark {

const NodeLoad* Memory::fullest() const {
    const auto found = std::ranges::max_element(nodes, {}, &NodeLoad::ratio);
    return found != nodes.end() && found->limit ? &*found : nullptr;
}

std::optional<double> Memory::ratio() const {
    return fullest() != nullptr ? fullest()->ratio() : std::nullopt;
}

QString Memory::ratioText() const {
    return fullnessText(ratio().value_or(0), redLine);
}

const Picture& Picture::of(int database) const {
    const auto found = std::ranges::find(databases, database, &DatabaseLoad::number);
    if (found != databases.end() && found->picture)
        return *found->picture;
    return home ? *home : *this;
}

Census Picture::census() const {
    Census all;
    for (const Generation& generation : of(keyspace.database).generations)
        all.emplace(GroupId::of(generation.id), generation.measure);
    for (const auto& [prefix, measure] : prefixes)
        all.emplace(GroupId{KeyKind::Other, prefix}, measure);
    if (kept.keys.value > 0)
        all.emplace(GroupId{KeyKind::Kept}, kept);
    return all;
}

std::vector<const Picture*> Picture::parts() const {
    std::vector<const Picture*> all;
    for (const DatabaseLoad& database : databases)
        if (const Picture& there = of(database.number); there.keyspace.database == database.number)
            all.push_back(&there);
    return all;
}

const Generation* Picture::heldByStragglers() const {
    const auto largest = std::ranges::max_element(generations, {}, [](const Generation& g) {
        return g.verdict.stragglers ? g.measure.byteCount() + g.measure.keys.value : 0;
    });
    return largest != generations.end() && largest->verdict.stragglers ? &*largest : nullptr;
}

bool Picture::isCounted() const {
    return keyspace.walked && (!home || std::ranges::all_of(databases, [](const DatabaseLoad& database) {
               return database.picture && database.picture->keyspace.walked;
           }));
}

bool Picture::restsOnProposals() const {
    return std::ranges::any_of(families, [this](const FamilyLoad& load) {
        return !of(generations[load.first].id.family.database).rules.accepted;
    });
}

std::size_t Picture::familyCount() const {
    return std::ranges::count_if(families, [this](const FamilyLoad& load) { return !generations[load.first].isStray; });
}

std::vector<const Generation*> Picture::notable() const {
    constexpr std::size_t most = 2000;
    double least = 0;
    for (const FamilyLoad& family : families)
        least += generations.size() > most ? family.measure.keys.value / most : 0;
    std::vector<const Generation*> found;
    for (const Generation& generation : generations)
        if (generation.measure.keys.value >= least)
            found.push_back(&generation);
    return found;
}

std::span<const Generation> Picture::membersOf(std::size_t family) const {
    return std::span(generations).subspan(families.at(family).first, families.at(family).count);
}

const Generation* Picture::find(const GenerationId& id) const {
    const auto found = std::ranges::lower_bound(
        byId, id, {}, [this](std::size_t place) -> const GenerationId& { return generations[place].id; });
    return found == byId.end() || generations[*found].id != id ? nullptr : &generations[*found];
}

const Generation* Picture::named(const Bytes& name) const {
    const auto found =
        std::ranges::find_if(generations, [names = std::set{name}](const Generation& g) { return g.isAmong(names); });
    return found == generations.end() ? nullptr : &*found;
}

std::set<Bytes> Picture::namedCurrent() const {
    std::set<Bytes> names = rules.current;
    for (const auto& [key, version] : keyspace.evidence.pointers)
        names.insert(version);
    names.erase(Bytes());
    return names;
}

std::vector<Bytes> Picture::versions() const {
    std::vector<Bytes> all;
    std::ranges::transform(generations, std::back_inserter(all), [](const Generation& g) { return g.id.version; });
    return all;
}

std::vector<Bytes> Picture::versions(State state) const {
    std::vector<Bytes> found;
    for (const Generation& generation : generations)
        if (generation.verdict.state == state)
            found.push_back(generation.id.version);
    return found;
}

std::vector<Bytes> Picture::withoutKeys(const std::set<Bytes>& names) const {
    std::vector<Bytes> missing;
    std::ranges::copy_if(names, std::back_inserter(missing),
                         [this](const Bytes& name) { return named(name) == nullptr; });
    return missing;
}

double Picture::footprint(State state) const {
    double bytes = 0;
    for (const Generation& generation : generations)
        bytes += generation.verdict.state == state ? generation.footprint : 0;
    return bytes;
}

QString Picture::reason(const Generation& generation) {
    const auto& inUse = generation.measure.inUse;
    if (generation.verdict.state == State::Dead && generation.unanswered.keys.value >= 1)
        return Tr::tr("%2 with no TTL wait for your answer; %1")
            .arg(generation.verdict.reason, keysText(generation.unanswered.keys.value));
    if (generation.verdict.state == State::Dead && generation.removable.keys.value < 1)
        return Tr::tr("its keys are not cache, and stay; %1").arg(generation.verdict.reason);
    if (const auto& few = generation.verdict.stragglers)
        return Tr::tr("replaced by %1, but kept alive by %2")
            .arg(versionText(few->successor), keysText(static_cast<double>(few->count)));
    if (generation.verdict.state != State::Live)
        return generation.verdict.reason;
    QString count = Tr::tr("some keys");
    if (inUse && inUse->value >= 1)
        count = inUse->isExact() ? keysText(inUse->value) : '~' + keysText(inUse->value);
    return Tr::tr("%1 in use; %2").arg(count, generation.verdict.reason);
}

} // namespace tidemark
