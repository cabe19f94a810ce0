#include "core/model/picture.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>

namespace tidemark {

const char* stateId(State state) {
    constexpr std::array ids{"current", "live", "pinned", "unsure", "dead"};
    return ids.at(static_cast<std::size_t>(state));
}

QString stateText(State state) {
    const std::array texts{Tr::tr("Current"), Tr::tr("Live"), Tr::tr("Pinned"), Tr::tr("Unsure"), Tr::tr("Dead")};
    return texts.at(static_cast<std::size_t>(state));
}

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

const Generation* Picture::find(BytesView version) const {
    const auto found = std::ranges::find(generations, version, &Generation::version);
    return found == generations.end() ? nullptr : &*found;
}

std::vector<Bytes> Picture::versions() const {
    std::vector<Bytes> all;
    std::ranges::transform(generations, std::back_inserter(all), &Generation::version);
    return all;
}

std::vector<Bytes> Picture::versions(State state) const {
    std::vector<Bytes> found;
    for (const Generation& generation : generations)
        if (generation.verdict.state == state)
            found.push_back(generation.version);
    return found;
}

std::vector<Bytes> Picture::withoutKeys(const std::set<Bytes>& names) const {
    std::vector<Bytes> missing;
    std::ranges::copy_if(names, std::back_inserter(missing),
                         [this](const Bytes& name) { return find(name) == nullptr; });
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
    if (generation.verdict.state != State::Live)
        return generation.verdict.reason;
    QString count = Tr::tr("some keys");
    if (inUse && inUse->value >= 1)
        count = inUse->isExact() ? keysText(inUse->value) : '~' + keysText(inUse->value);
    return Tr::tr("%1 in use; %2").arg(count, generation.verdict.reason);
}

} // namespace tidemark
