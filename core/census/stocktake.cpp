#include "core/census/stocktake.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/census.h"
#include "core/census/pattern_table.h"
#include "core/census/walk.h"
#include "core/layout/keep.h"
#include "core/layout/pattern.h"

#include <numeric>

namespace tidemark {
namespace {

constexpr std::int64_t quickKeys = 4000;

/// Takes stock of the database that is selected. Used on the job's thread.
class Stocktake {
public:
    Stocktake(Server& server, const Rules& rules, Evidence& evidence, bool asksAll, Bytes glob)
        : m_server(server), m_rules(rules), m_evidence(evidence), m_probe(server, evidence), m_asksAll(asksAll),
          m_glob(std::move(glob)) {}

    void take(Shard& shard, Names names) {
        m_seen += std::ssize(names);
        KeyProbe::Keys keys;
        keys.reserve(names.size());
        for (const BytesView name : names)
            if (m_glob.empty() || globMatches(m_glob, name))
                keys.push_back(
                    {.name = Bytes(name), .asks = {.size = !m_sizesDenied, .use = m_asksAll, .traits = m_asksAll}});
        m_probe.probe(shard, std::move(keys), [this, &shard](KeyProbe::Keys& measured) { takeSizes(shard, measured); });
    }

    /// Call when the server's pipelines have run dry.
    void addTo(Inventory& inventory, bool walked) {
        for (const auto& [pattern, tally] : m_table.finish())
            if (tally.keys > 0)
                inventory.patterns.push_back(loadOf(pattern, tally, walked));
        for (const auto& [bytes, name, margin] : m_largest) {
            m_probe.probe(
                m_server.shardOf(name),
                {{.name = name, .asks = {.use = true, .traits = true}, .bytes = bytes, .bytesMargin = margin}},
                [&](const KeyProbe::Keys& keys) {
                    const ProbedKey& key = keys.front();
                    inventory.largest.push_back({m_server.target().database,
                                                 discreetName(key.name),
                                                 {static_cast<double>(*key.bytes), key.bytesMargin},
                                                 key.traits.value_or(KeyTraits()).type,
                                                 idleOf(key)});
                });
        }
        m_server.run();
    }

    [[nodiscard]] std::int64_t seen() const { return m_seen; }

private:
    enum Stratum : std::uint8_t { Sampled, Heavy };

    void takeSizes(Shard& shard, KeyProbe::Keys& measured) {
        KeyProbe::Keys chosen;
        for (ProbedKey& key : measured) {
            m_sizesDenied = m_sizesDenied || key.sizeDenied;
            if (key.isGone)
                continue;
            PatternTally& tally = m_table.tallyOf(key.name);
            const auto bytes = static_cast<double>(key.bytes.value_or(0));
            const auto stratum = m_asksAll ? Sampled : stratumOf(tally, bytes);
            ++tally.keys;
            if (key.bytes)
                tally.sizes.add(bytes, key.bytesMargin);
            tally.largestKey = std::max(tally.largestKey, bytes);
            noteSize(key);
            if (m_asksAll)
                takeDetails(tally, key);
            else if (stratum)
                chosen.push_back({.name = std::move(key.name),
                                  .asks = {.use = true, .traits = true},
                                  .tag = *stratum,
                                  .bytes = key.bytes});
        }
        m_probe.probe(shard, std::move(chosen), [this](const KeyProbe::Keys& keys) {
            for (const ProbedKey& key : keys)
                takeDetails(m_table.tallyOf(key.name), key);
        });
    }

    /// The first keys of a pattern, and then one in a hundred.
    static std::optional<Stratum> stratumOf(PatternTally& tally, double bytes) {
        constexpr double heavyBytes = 64 << 10;
        if (bytes > heavyBytes && bytes * static_cast<double>(tally.sizes.count()) >= tally.sizes.sum().value * 20)
            return Heavy;
        if (tally.asked >= 1000 + tally.keys / 100)
            return std::nullopt;
        ++tally.asked;
        return Sampled;
    }

    void noteSize(const ProbedKey& key) {
        if (!key.bytes ||
            (m_largest.size() == Inventory::mostLargeKeys && key.bytes <= std::get<0>(*m_largest.begin())))
            return;
        m_largest.emplace(*key.bytes, key.name, key.bytesMargin);
        if (m_largest.size() > Inventory::mostLargeKeys)
            m_largest.erase(m_largest.begin());
    }

    [[nodiscard]] std::optional<Idle> idleOf(const ProbedKey& key) const {
        if (key.usedAt == never || m_evidence.doubts.has(Doubt::Kind::Untrue))
            return std::nullopt;
        return Idle{std::max(0.0, m_evidence.now - key.usedAt), m_evidence.isOnlyLoading(key.usedAt)};
    }

    void takeDetails(PatternTally& tally, const ProbedKey& key) const {
        if (key.isGone)
            return;
        const auto idle = idleOf(key);
        (key.tag == Heavy ? tally.heavyByAge : tally.sampledByAge)
            .at(static_cast<std::size_t>(idle ? idle->age() : Age::Unknown)) +=
            static_cast<double>(key.bytes.value_or(1));
        tally.idle = idle && tally.idle ? std::min(idle, tally.idle) : std::max(idle, tally.idle);
        ++tally.read;
        tally.versioned += m_rules.scheme.place(key.name).kind == KeyKind::Generation ? 1 : 0;
        if (!key.traits)
            return;
        ++tally.ttlsRead;
        tally.withoutTtl += key.traits->expires ? 0 : 1;
        tally.types.insert(key.traits->type);
    }

    [[nodiscard]] PatternLoad loadOf(const Bytes& pattern, const PatternTally& tally, bool walked) const {
        PatternLoad load{.database = m_server.target().database,
                         .pattern = pattern,
                         .keys = walked ? Figure{static_cast<double>(tally.keys)}
                                        : shareOf(static_cast<double>(m_server.keyCount()), tally.keys, m_seen, true),
                         .idle = tally.idle,
                         .types = tally.types,
                         .versionedShare = static_cast<double>(tally.versioned) /
                                           static_cast<double>(std::max<std::int64_t>(1, tally.read)),
                         .largestKey = tally.largestKey};
        if (tally.sizes.count() > 0)
            load.bytes = load.keys * tally.sizes.mean(walked && tally.sizes.count() == tally.keys ? 0 : 1);
        if (tally.ttlsRead > 0)
            load.withoutTtl = shareOf(load.keys.value, tally.withoutTtl, tally.ttlsRead, !walked);
        const auto sumOf = [](const BytesByAge& bytes) { return std::reduce(bytes.begin(), bytes.end()); };
        const double scale =
            std::max(0.0, load.byteCount() - sumOf(tally.heavyByAge)) / std::max(1.0, sumOf(tally.sampledByAge));
        std::ranges::transform(tally.heavyByAge, tally.sampledByAge, load.byAge.begin(),
                               [scale](double heavy, double sampled) { return heavy + sampled * scale; });
        return load;
    }

    Server& m_server;
    const Rules& m_rules;
    Evidence& m_evidence;
    KeyProbe m_probe;
    bool m_asksAll;
    Bytes m_glob;
    PatternTable m_table;
    std::set<std::tuple<std::int64_t, Bytes, double>> m_largest; ///< with their margins, smallest first
    std::int64_t m_seen = 0;
    bool m_sizesDenied = false;
};

/// False if the server allows no random draw.
bool addSample(Inventory& inventory, Server& server, const Rules& rules, Evidence& evidence, const Bytes& glob) {
    Stocktake stock(server, rules, evidence, true, glob);
    drawKeys(server, quickKeys / 2, [&](Shard& shard, Names names) { stock.take(shard, names); });
    stock.addTo(inventory, false);
    inventory.walked = inventory.walked && stock.seen() == 0;
    return stock.seen() > 0;
}

void addDatabase(Inventory& inventory, Server& server, const Rules& rules, Effort effort, const Bytes& glob,
                 const ProgressSink& progress) {
    Evidence evidence = openEvidence(server, rules);
    const bool sampled =
        effort == Effort::Quick && server.keyCount() > quickKeys && addSample(inventory, server, rules, evidence, glob);
    for (Lanes lanes = Lanes::Several; !sampled; lanes = Lanes::One) {
        Stocktake stock(server, rules, evidence, effort == Effort::Exact, glob);
        if (walkKeys(server, lanes, [&](Shard& shard, Names names) { stock.take(shard, names); }, progress)) {
            stock.addTo(inventory, true);
            break;
        }
    }
    Doubts doubts = evidence.doubts.aboutUse();
    std::erase_if(doubts, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::Gap; });
    inventory.doubt = doubts.empty() ? inventory.doubt : doubts.causes();
}

} // namespace

Inventory takeStock(Server& server, const RulesByDatabase& rules, Effort effort, const Bytes& glob,
                    const ProgressSink& progress) {
    const int home = server.target().database;
    std::vector<int> databases = server.otherDatabases();
    databases.push_back(home);
    Inventory inventory;
    const ServerInfo before = server.info();
    auto leftOut =
        std::ranges::count_if(before.databases,
                              [home](const auto& entry) { return entry.first != home && entry.second.keys > 0; }) +
        1;
    for (const int database : databases) {
        if (!server.select(database))
            continue;
        --leftOut;
        addDatabase(inventory, server, rules(database), effort, glob, progress);
    }
    std::ranges::sort(inventory.patterns, std::greater(), [](const PatternLoad& load) {
        return std::tuple(load.byteCount(), load.keys.value, BytesView(load.pattern));
    });
    std::ranges::stable_sort(inventory.largest, std::greater(), [](const LargeKey& key) { return key.bytes.value; });
    inventory.largest.resize(std::min(inventory.largest.size(), Inventory::mostLargeKeys));
    server.reviewTopology();
    inventory.gap = leftOut > 0
                        ? Tr::tr("%1 of the databases could not be selected, or are past the first 64").arg(leftOut)
                        : server.gap();
    inventory.unixTime = unixNow();
    return inventory;
}

Inventory takeEnoughStock(Server& server, const RulesByDatabase& rules, const ProgressSink& progress) {
    Inventory quick = takeStock(server, rules, Effort::Quick);
    const auto bytes = quick.total().bytes;
    const ServerInfo info = server.info();
    const bool suffices =
        quick.walked || quick.gap || !bytes ||
        !isHuge(unexplainedBytes(info, bytes->value) - std::min(bytes->margin.value_or(0), bytes->value / 5),
                static_cast<double>(info.usedMemory.value_or(0)));
    return suffices ? quick : takeStock(server, rules, Effort::Full, {}, progress);
}

} // namespace tidemark
