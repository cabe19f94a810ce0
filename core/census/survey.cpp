#include "core/census/survey.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/census.h"
#include "core/layout/keep.h"
#include "core/layout/pattern.h"

namespace tidemark {
namespace {

constexpr qsizetype mostPrefixes = 500;
constexpr std::int64_t dataTtls = 10;
constexpr std::size_t longestExample = 300;
/// A generation that is plainly in use is still asked this often, for its past is evidence about the others.
constexpr std::int64_t usesToKnowItsPast = 5000;
constexpr double justNow = 5;
constexpr std::size_t crowd = 2000;
constexpr std::int64_t probesOfAMinorGroup = 2;
/// Or 4% of its keys if that is more, which is the share that is asked of a generation of half a million.
constexpr std::int64_t usesOfAMinorGroup = 10;

} // namespace

void Survey::Group::prefetch() const {
    __builtin_prefetch(this);
    __builtin_prefetch(&newNames);
    __builtin_prefetch(&tally);
}

void Survey::Group::noteName(NameHash name) {
    if (usage == nullptr)
        return;
    newNames.push_back(name);
    if (newNames.size() == newNames.capacity())
        handOverNames();
}

void Survey::Group::handOverNames() {
    for (const NameHash name : std::exchange(newNames, {}))
        usage->names.note(name);
}

Survey::Survey(Server& server, const Rules& rules, Depth depth, Evidence& evidence, std::optional<Listing> listing)
    : m_server(server), m_rules(rules), m_depth(depth), m_evidence(evidence), m_listing(std::move(listing)),
      m_audit(m_listing ? rules.scheme.keepGlobs : std::vector<Bytes>()), m_probe(server, evidence),
      m_start(clockNow()), m_isCluster(server.info().isCluster), m_knownData(rules),
      m_versions(rules.scheme.layouts.size()) {}

void Survey::take(Shard& shard, Names names) {
    KeyProbe::Keys keys;
    const auto all = std::make_shared<std::vector<Asked>>();
    const auto shardIndex = static_cast<std::size_t>(&shard - m_server.shards().data());
    keys.reserve(names.size());
    all->reserve(names.size());
    // In passes, so that the processor fetches many groups from memory at once and not one after another.
    std::vector<Scheme::Place> places(names.size());
    std::ranges::transform(names, places.begin(), [this](BytesView name) { return m_rules.scheme.place(name); });
    std::vector<std::size_t> indices(names.size());
    std::ranges::transform(places, indices.begin(), [this](const Scheme::Place& place) { return groupOf(place); });
    std::vector<NameHash> hashes(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        m_groups[indices[i]].prefetch();
        hashes[i] = places[i].kind == KeyKind::Generation ? nameHashOf(names[i], places[i].name) : 0;
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        const BytesView name = names[i];
        const std::size_t index = indices[i];
        Group& group = m_groups[index];
        group.noteName(hashes[i]);
        ++m_tally.keys;
        ++group.tally.keys;
        if (m_isCluster)
            ++group.keysByShard[shardIndex];
        const bool isChosen = m_listing && m_listing->wantsKey && m_listing->wantsKey(name);
        if (places[i].kind != KeyKind::Other || (m_listing && m_listing->wantsKey)) // the rest were never at risk
            m_audit.see(name, group.usage != nullptr || isChosen ? std::optional(index) : std::nullopt);
        keepName(group, name);
        Asked asked{.group = index, .part = choosePart(group, name), .placeInSample = addToSample(index, name)};
        ProbedKey::Questions asks = questionsFor(group, asked);
        if (isChosen) {
            asked.isListed = true;
            asks = {.size = !group.sizesDenied, .use = true, .traits = true};
        }
        if (asks.size || asks.use || asks.traits) {
            keys.push_back(
                {.name = Bytes(name), .asks = asks, .tag = all->size(), .hash = hashes[i], .usage = group.usage});
            all->push_back(asked);
        }
    }
    m_probe.probe(shard, std::move(keys), [this, &shard, all](KeyProbe::Keys& probed) {
        for (ProbedKey& key : probed) {
            const Asked& asked = (*all)[key.tag];
            m_knownData.mark(key, m_groups[asked.group].id.family);
            takeAnswers(shard, asked, key);
        }
    });
}

ProbedKey::Questions Survey::questionsFor(Group& group, Asked& asked) {
    ProbedKey::Questions asks{.size = (asked.part != Part::Neither || asked.placeInSample) && m_depth.sizes > 0 &&
                                      !group.sizesDenied,
                              .roughSize = m_depth.roughSizes};
    const Doubts& doubts = m_evidence.doubts;
    if (group.usage == nullptr) {
        asks.traits = asked.placeInSample && m_tally.sample[*asked.placeInSample].isData &&
                      group.ttlsAsked < std::min(m_depth.ttls, dataTtls);
    } else if (!m_evidence.catchesIds()) {
        const bool minor = isMinor(group);
        asked.isListed = group.isListed && (m_listing->evenInUse || group.tally.inUse == 0);
        asks.traits =
            asked.isListed || group.ttlsAsked < (minor ? std::min(m_depth.ttls, probesOfAMinorGroup) : m_depth.ttls);
        asks.trustsUse = minor && !m_listing && !group.sharesIntegers;
        const bool known = minor && !m_listing
                               ? group.usesAsked >= std::max(usesOfAMinorGroup, group.tally.keys / 25)
                               : group.usesAsked >= usesToKnowItsPast &&
                                     std::cmp_greater_equal(group.usedJustNow, LastUses::latestKept) && !asked.isListed;
        // One answer is enough to learn that a server has none to give.
        const bool silent = doubts.has(Doubt::Kind::Unrecorded) && group.tally.usesRead > 0 && !group.usage->warm;
        asks.use = group.usesAsked < m_depth.uses && !silent && (m_depth.everyUse || !known);
    }
    const bool forDiscovery = asked.placeInSample && m_depth.discovery > 0;
    asks.use = asks.use || (forDiscovery && !doubts.has(Doubt::Kind::Unrecorded));
    asks.traits = asks.traits || forDiscovery;
    asks.traits = asks.traits && !doubts.has(Doubt::Kind::Traits);
    group.ttlsAsked += asks.traits ? 1 : 0;
    group.usesAsked += asks.use ? 1 : 0;
    return asks;
}

void Survey::keepName(Group& group, BytesView name) {
    constexpr std::size_t mostBytes = 4 << 20;
    if (group.usage == nullptr || group.tally.keys > (m_nameBytes < mostBytes && m_groups.size() <= crowd ? 200 : 3))
        return;
    group.tally.names = group.tally.names ? group.tally.names : std::make_shared<std::vector<Bytes>>();
    m_nameBytes += group.tally.names->emplace_back(name.substr(0, longestExample)).size();
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the group that takes what is past a limit
std::size_t Survey::groupOf(Scheme::Place place) {
    const bool versioned = place.kind == KeyKind::Generation;
    Index& others = place.kind == KeyKind::Kept ? m_kept : m_prefixes;
    Index& index = versioned ? m_versions[place.layout] : others;
    // A version never holds a colon.
    m_lookup.assign(place.name).append(":").append(place.scope);
    if (const auto known = index.constFind(m_lookup); known != index.cend())
        return *known;

    if ((versioned ? m_groups.size() >= Scheme::mostGenerations : index.size() >= mostPrefixes) &&
        !place.name.empty()) {
        if (versioned && !m_evidence.catchesIds())
            m_evidence.doubts.insert(
                {Doubt::Kind::Ids, Tr::tr("the layouts find over 60,000 generations, so one is catching ids")});
        return groupOf({});
    }
    Group& group = m_groups.emplace_back(
        Group{.id = {.kind = place.kind, .name = Bytes(place.name)},
              .keysByShard = std::vector<std::int64_t>(m_isCluster ? m_server.shards().size() : 0)});
    if (versioned) {
        group.id.family = {m_server.target().database, m_rules.scheme.layouts[place.layout].text(), Bytes(place.scope)};
        group.usage = &m_evidence.generations[group.id.generation()];
        group.isListed = m_listing && m_listing->wants(group.id.generation());
    }
    return *index.insert(m_lookup, m_groups.size() - 1);
}

Survey::Part Survey::choosePart(Group& group, BytesView name) {
    if (!group.laterShare && group.tally.keys > probesOfAMinorGroup && m_depth.sizes != Depth::all && isMinor(group)) {
        ++group.tally.laterKeys;
        return Part::Neither;
    }
    if (!group.laterShare && (group.tally.sizes.count() >= m_depth.sizes || group.tally.laterKeys > 0)) {
        const auto expected = static_cast<double>(m_server.keyCount()) * static_cast<double>(group.tally.keys) /
                              static_cast<double>(m_tally.keys);
        group.laterShare = std::max(static_cast<double>(m_depth.sizes), group.tally.sizes.keysForTwoPercent()) /
                           std::max(expected, 1.0);
    }
    if (!group.laterShare)
        return Part::First;
    ++group.tally.laterKeys;
    // By name, so that walking an unchanged keyspace again gives the same figure.
    const auto lot = static_cast<double>(std::hash<BytesView>()(name)) /
                     static_cast<double>(std::numeric_limits<std::size_t>::max());
    return lot <= *group.laterShare ? Part::Later : Part::Neither;
}

bool Survey::isMinor(const Group& group) const {
    return m_groups.size() > crowd && group.tally.keys * 1000 < m_tally.keys && !m_depth.everyUse;
}

std::optional<std::size_t> Survey::addToSample(std::size_t group, BytesView name) {
    const std::int64_t firstKeys = std::max<std::int64_t>(6000, m_depth.discovery);
    constexpr std::size_t mostBytes = 4 << 20;
    // The usage is at hand, and the id far away in memory.
    const KeyKind kind = m_groups[group].usage != nullptr ? KeyKind::Generation : m_groups[group].id.kind;
    // Layout discovery must see a family of keys however small a part of the keyspace it is.
    const std::int64_t leastInGroup =
        kind == KeyKind::Other ? 40 : 5 * static_cast<std::int64_t>(m_groups.size() <= crowd);
    if ((m_tally.keys > firstKeys && m_groups[group].inSample >= leastInGroup) ||
        m_sampleBytes + name.size() > mostBytes)
        return std::nullopt;
    ++m_groups[group].inSample;
    m_sampleBytes += name.size();
    m_sampleGroups.push_back(group);
    m_tally.sample.push_back(
        {.name = Bytes(name), .isData = kind == KeyKind::Kept || (kind == KeyKind::Other && hasKeepWord(name))});
    return m_tally.sample.size() - 1;
}

void Survey::takeAnswers(const Shard& shard, const Asked& asked, const ProbedKey& key) {
    Group& group = m_groups[asked.group];
    if (key.asks.size)
        takeSize(asked, key);
    if (key.traits && !key.isGone)
        takeTraits(asked, key);
    if (asked.placeInSample && key.usedAt != never && m_depth.discovery > 0)
        m_tally.sample[*asked.placeInSample].idle = std::max(0.0, m_start - key.usedAt);
    if (key.asks.use && key.usage != nullptr) {
        key.noteUse();
        takeStamp(group, key);
        ++group.tally.usesRead;
        group.usedJustNow += key.usedAt > m_start - justNow + idleResolution ? 1 : 0;
        group.tally.inUse += key.usedAt > m_start - m_rules.quietSeconds - idleResolution ? 1 : 0;
    }
    if (asked.isListed && !key.isGone)
        m_listing->take(shard, group.id, key);
}

void Survey::takeStamp(Group& group, const ProbedKey& key) {
    constexpr std::size_t most = 200'000;
    if (m_listing || !key.traits || key.usedAt == never || m_groups.size() > crowd || ++m_stamps > most)
        return;
    group.tally.stamps = group.tally.stamps ? group.tally.stamps : std::make_shared<std::vector<Stamp>>();
    group.tally.stamps->push_back(
        {key.usedAt, key.secondsLeft ? std::optional(clockNow() + *key.secondsLeft) : std::nullopt});
}

void Survey::takeSize(const Asked& asked, const ProbedKey& key) {
    Group& group = m_groups[asked.group];
    const auto bytes = static_cast<double>(key.bytes.value_or(0));
    group.sizesDenied = group.sizesDenied || key.sizeDenied;
    m_tally.hasLargeCollections = m_tally.hasLargeCollections || key.isCollection;
    m_tally.sizesDenied = m_tally.sizesDenied || key.sizeDenied;
    if (asked.part == Part::First && key.bytes)
        group.tally.sizes.add(bytes, key.bytesMargin);
    else if (asked.part == Part::First && key.isGone)
        ++group.tally.sizesGone;
    else if (asked.part == Part::Later && (key.bytes || key.isGone))
        group.tally.laterSizes.add(bytes, key.bytesMargin);
    if (asked.placeInSample)
        m_tally.sample[*asked.placeInSample].bytes = bytes;
}

void Survey::takeTraits(const Asked& asked, const ProbedKey& key) {
    constexpr std::size_t mostExamples = 8;
    constexpr std::int64_t searchedForExamples = 2000;
    GroupTally& tally = m_groups[asked.group].tally;
    ++tally.ttlsRead;
    ++tally.ttls.at(ttlBucket(key.secondsLeft));
    if (key.secondsLeft)
        tally.lastExpiry = std::max(tally.lastExpiry, clockNow() + *key.secondsLeft);
    if (asked.placeInSample)
        m_tally.sample[*asked.placeInSample].expires = key.traits->expires;
    if (key.usage == nullptr)
        return;
    m_groups[asked.group].sharesIntegers |= key.traits->isShared;
    PortionTally& portion = tally.portions[*key.traits];
    ++portion.keys;
    if (key.bytes)
        portion.sizes.add(static_cast<double>(*key.bytes));
    if (key.traits->expires || portion.examples.size() >= mostExamples ||
        portion.keys > (m_groups.size() <= crowd ? searchedForExamples : 1))
        return;
    // One of each pattern, so that a few records among many fragments are seen.
    const BytesView example = BytesView(key.name).substr(0, longestExample);
    if (portion.patterns.insert(patternOf(example)).second)
        portion.examples.emplace_back(example);
}

Tally Survey::finish(bool whole) {
    m_tally.whole = whole;
    const double scale =
        whole ? 1
              : static_cast<double>(m_server.keyCount()) / static_cast<double>(std::max<std::int64_t>(1, m_tally.keys));
    for (std::size_t i = 0; i < m_tally.sample.size(); ++i) {
        const Group& group = m_groups[m_sampleGroups[i]];
        m_tally.sample[i].weight = scale * static_cast<double>(group.tally.keys) / static_cast<double>(group.inSample);
    }
    for (const KeepAudit::Miss& miss : m_audit.misses())
        m_tally.missedKeepRules.emplace(m_groups[miss.group].id.generation(), miss);
    for (Group& group : m_groups) {
        group.handOverNames();
        for (std::size_t i = 0; group.usage != nullptr && i < group.keysByShard.size(); ++i)
            group.tally.keysByNode[m_server.shards()[i].primary->info().address] = group.keysByShard[i];
        m_tally.groups.emplace(std::move(group.id), std::move(group.tally));
    }
    return std::move(m_tally);
}

Tally surveyAll(Server& server, Depth depth, const std::function<std::unique_ptr<Survey>(Depth)>& makeSurvey,
                const ProgressSink& progress, const NameFilter& filter) {
    for (Lanes lanes = Lanes::Several;;) {
        auto survey = makeSurvey(depth);
        if (!walkKeys(
                server, lanes, [&](Shard& shard, Names names) { survey->take(shard, names); }, progress, filter)) {
            lanes = Lanes::One;
            continue;
        }
        Tally tally = std::exchange(survey, nullptr)->finish(true);
        const Census census = amountsOf(tally, 0);
        const bool measuredAll =
            std::ranges::all_of(tally.groups, [](const auto& entry) { return entry.second.laterKeys == 0; });
        if (depth.sizes == Depth::all || measuredAll || tally.sizesDenied ||
            tally.groups.size() >= Scheme::mostGenerations || server.gap() ||
            !(isTooVague(census) ||
              (filter.glob.empty() && missesGiants(server.info(), server.target().database, census))))
            return tally;
        depth.sizes = Depth::all;
    }
}

} // namespace tidemark
