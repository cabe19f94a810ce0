#include "core/purge/doomed_names.h"

#include "core/verdict/policy.h"

namespace tidemark {

DoomedNames::DoomedNames(Shard& shard, Check& check, const Order& order, const std::unordered_set<Bytes>& last)
    : m_shard(shard), m_check(check), m_order(order), m_last(last) {
    for (std::size_t i = 0; i < check.plan.doomed.size(); ++i) {
        const GenerationId& id = check.plan.doomed[i].id;
        if (check.spool->hasGivenUp())
            m_places[id] = i;
        else if (const auto list = check.names[id].find(&shard); list != check.names[id].end())
            m_lots.push_back({.generation = i, .list = std::move(list->second)});
    }
    if (check.spool->hasGivenUp())
        m_walk.emplace(shard, Lanes::Several, [this](Shard&, Names names) { takeFound(names); });
}

void DoomedNames::takeFound(Names names) {
    const KeyspaceFacts& keyspace = m_check.picture.keyspace;
    const bool sweeps = m_order.kind == Order::Kind::Sweep;
    std::map<std::size_t, std::vector<Bytes>> found;
    for (const BytesView name : names) {
        const Scheme::Place place = keyspace.scheme.place(name);
        auto doomed = m_places.end();
        if (place.kind == KeyKind::Generation)
            doomed =
                m_places.find({Bytes(place.name),
                               {keyspace.database, keyspace.scheme.layouts[place.layout].text(), Bytes(place.scope)}});
        else if (sweeps) // past a limit, prefixes share the group that has no name
            doomed = m_places.find({m_places.contains({Bytes(place.name)}) ? Bytes(place.name) : Bytes()});
        if (doomed != m_places.end() && (!sweeps || isChosenBy(m_order.sweep, name)))
            found[doomed->second].emplace_back(name);
    }
    for (auto& [generation, some] : found)
        m_lots.push_back({.generation = generation, .ready = std::move(some)});
}

std::optional<DoomedNames::Slice> DoomedNames::next(const std::set<GenerationId>& wanted) {
    // UNLINK frees strings and small collections at once, so a slice is bounded by bytes too.
    constexpr double mostFreedPerSlice = 2 << 20;
    for (; !m_lots.empty(); m_lots.pop_front()) {
        Lot& lot = m_lots.front();
        const Generation& generation = m_check.plan.doomed[lot.generation];
        if (!wanted.contains(generation.id))
            continue;
        const double byBytes =
            mostFreedPerSlice * generation.measure.keys.value / std::max(1.0, generation.measure.byteCount());
        const auto most = static_cast<std::size_t>(
            std::clamp(byBytes, 1.0, static_cast<double>(m_shard.primary->pacer().sliceKeys())));
        while (lot.ready.size() < most && !lot.list.isEmpty())
            for (Bytes& name : m_check.spool->takeBlock(lot.list))
                (m_last.contains(name) ? lot.last : lot.ready).push_back(std::move(name));
        std::vector<Bytes>& source = lot.ready.empty() ? lot.last : lot.ready;
        if (source.empty())
            continue;
        const auto first = source.end() - static_cast<std::ptrdiff_t>(std::min(most, source.size()));
        Slice slice{lot.generation, {std::make_move_iterator(first), std::make_move_iterator(source.end())}};
        source.erase(first, source.end());
        return slice;
    }
    return std::nullopt;
}

} // namespace tidemark
