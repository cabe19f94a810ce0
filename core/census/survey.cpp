#include "core/census/survey.h"

#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/census/census.h"
#include "core/layout/keep.h"

namespace tidemark {
namespace {

constexpr std::size_t mostPrefixes = 500;
constexpr std::int64_t dataTtls = 10;
constexpr std::int64_t usesToJudgeShare = 500;

} // namespace

Survey::Survey(Server& server, const Rules& rules, Depth depth, Evidence& evidence, KeySink keySink)
    : m_server(server), m_rules(rules), m_depth(depth), m_evidence(evidence), m_keySink(std::move(keySink)),
      m_probe(server, evidence), m_start(clockNow()), m_versions(rules.scheme.layouts.size()) {}

void Survey::take(Shard& shard, Names names) {
    Commands sizeCommands;
    Commands ttlCommands;
    std::vector<Asked> sized;
    std::vector<Asked> timed;
    UseProbe::Subjects used;
    const auto shardIndex = static_cast<std::size_t>(&shard - m_server.shards().data());
    for (const BytesView name : names) {
        const std::size_t index = groupOf(m_rules.scheme.place(name));
        Group& group = m_groups[index];
        ++m_tally.keys;
        ++group.tally.keys;
        ++group.keysByShard[shardIndex];
        const auto placeInSample = addToSample(index, name);
        const Part part = choosePart(group, name);
        if ((part != Part::Neither || placeInSample) && m_depth.sizes > 0 && !group.sizesDenied) {
            sizeCommands.add({"MEMORY", "USAGE", name});
            sized.push_back({index, part, placeInSample});
        }
        const bool isData = placeInSample && m_tally.sample[*placeInSample].isData;
        if (group.ttlsAsked < (isData ? std::min(m_depth.ttls, dataTtls) : m_depth.ttls) &&
            (isData || group.id.kind == KeyKind::Generation)) {
            ++group.ttlsAsked;
            ttlCommands.add({"PTTL", name});
            timed.push_back({.group = index, .placeInSample = placeInSample});
        }
        if (group.id.kind != KeyKind::Generation)
            continue;
        if (m_keySink)
            m_keySink(shard, group.id, name);
        if (wantsUse(group)) {
            ++group.usesAsked;
            used.push_back({.key = Bytes(name), .use = &group.usage->recent, .tag = index});
        }
    }
    m_probe.probe(shard, std::move(used), [this](const UseProbe::Subjects& subjects) { takeUses(subjects); });
    if (!sized.empty())
        shard.primary->enqueue(std::move(sizeCommands), sized.size(),
                               [this, sized](const Replies& replies) { takeSizes(sized, replies); });
    if (!timed.empty())
        shard.primary->enqueue(std::move(ttlCommands), timed.size(),
                               [this, timed](const Replies& replies) { takeTtls(timed, replies); });
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the group that takes what is past a limit
std::size_t Survey::groupOf(Scheme::Place place) {
    const bool versioned = place.kind == KeyKind::Generation;
    Index& others = place.kind == KeyKind::Kept ? m_kept : m_prefixes;
    Index& index = versioned ? m_versions[place.layout] : others;
    if (const auto known = index.find(place.name); known != index.end())
        return known->second;
    if (index.size() >= (versioned ? Scheme::mostVersions : mostPrefixes) && !place.name.empty()) {
        if (versioned)
            m_evidence.doubts.insert(
                {Doubt::Kind::Ids, Tr::tr("the layout finds over 1,000 versions, so it is catching ids")});
        return groupOf({});
    }
    Group& group = m_groups.emplace_back(Group{.id = {.kind = place.kind, .name = Bytes(place.name)},
                                               .keysByShard = std::vector<std::int64_t>(m_server.shards().size())});
    if (versioned) {
        group.id.family = {m_server.target().database, m_rules.scheme.layouts[place.layout].text()};
        group.usage = &m_evidence.generations[group.id.generation()];
    }
    return index.emplace(place.name, m_groups.size() - 1).first->second;
}

Survey::Part Survey::choosePart(Group& group, BytesView name) {
    if (!group.laterShare && group.tally.sizes.count() >= m_depth.sizes) {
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

bool Survey::wantsUse(const Group& group) const {
    const RecentUse& use = group.usage->recent;
    const bool plainlyInUse = group.usesAsked >= usesToJudgeShare && use.witnesses().size() == RecentUse::kept &&
                              use.steady() >= m_start - idleResolution;
    return group.usesAsked < m_depth.uses && !m_evidence.doubts.has(Doubt::Kind::Unrecorded) &&
           !m_evidence.catchesIds() && (m_depth.everyUse || !plainlyInUse);
}

std::optional<std::size_t> Survey::addToSample(std::size_t group, BytesView name) {
    constexpr std::int64_t firstKeys = 6000;
    constexpr std::size_t mostBytes = 4 << 20;
    // Layout discovery must see a family of keys however small a part of the keyspace it is.
    const std::int64_t leastInGroup = m_groups[group].id.kind == KeyKind::Other ? 40 : 5;
    if ((m_tally.keys > firstKeys && m_groups[group].inSample >= leastInGroup) ||
        m_sampleBytes + name.size() > mostBytes)
        return std::nullopt;
    ++m_groups[group].inSample;
    m_sampleBytes += name.size();
    m_sampleGroups.push_back(group);
    const KeyKind kind = m_groups[group].id.kind;
    m_tally.sample.push_back(
        {.name = Bytes(name), .isData = kind == KeyKind::Kept || (kind == KeyKind::Other && hasKeepWord(name))});
    return m_tally.sample.size() - 1;
}

void Survey::takeSizes(const std::vector<Asked>& keys, const Replies& replies) {
    for (std::size_t i = 0; i < replies.size(); ++i) {
        Group& group = m_groups[keys[i].group];
        if (const auto bytes = replies[i].integer()) {
            if (keys[i].part != Part::Neither)
                (keys[i].part == Part::First ? group.tally.sizes : group.tally.laterSizes)
                    .add(static_cast<double>(*bytes));
            if (const auto& place = keys[i].placeInSample)
                m_tally.sample[*place].bytes = static_cast<double>(*bytes);
        } else if (replies[i].isDenial()) {
            // An ACL may allow some prefixes and not others.
            group.sizesDenied = true;
            m_tally.sizesDenied = true;
        } else if (replies[i].isNil()) {
            group.tally.sizesGone += keys[i].part == Part::First ? 1 : 0;
            if (keys[i].part == Part::Later)
                group.tally.laterSizes.add(0);
        } else if (!m_server.noteRedirect(replies[i])) {
            replies[i].fail("MEMORY USAGE");
        }
    }
}

void Survey::takeTtls(const std::vector<Asked>& keys, const Replies& replies) {
    constexpr std::int64_t noTtl = -1;
    constexpr std::int64_t noKey = -2;
    const double now = clockNow();
    for (std::size_t i = 0; i < replies.size(); ++i) {
        Group& group = m_groups[keys[i].group];
        const auto millis = replies[i].integer();
        if (replies[i].isDenial() || m_server.noteRedirect(replies[i])) {
            group.ttlsAsked = m_depth.ttls;
        } else if (!millis) {
            replies[i].fail("PTTL");
        } else if (*millis == noKey) {
            m_server.ownReads().noteVanishedKey();
        } else {
            ++group.tally.ttlsRead;
            ++group.tally.ttls.at(
                ttlBucket(*millis == noTtl ? std::nullopt : std::optional(static_cast<double>(*millis) / 1000)));
            if (const auto& place = keys[i].placeInSample)
                m_tally.sample[*place].expires = *millis != noTtl;
            group.tally.lastExpiry = std::max(group.tally.lastExpiry, now + static_cast<double>(*millis) / 1000);
        }
    }
}

void Survey::takeUses(const UseProbe::Subjects& subjects) {
    const double quietStart = clockNow() - m_rules.quietSeconds - idleResolution;
    for (const UseProbe::Subject& subject : subjects) {
        GroupTally& tally = m_groups[subject.tag].tally;
        ++tally.usesRead;
        tally.inUse += subject.usedAt > quietStart ? 1 : 0;
    }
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
    for (Group& group : m_groups) {
        for (std::size_t i = 0; group.id.kind == KeyKind::Generation && i < group.keysByShard.size(); ++i)
            group.tally.keysByNode[m_server.shards()[i].primary->info().address] = group.keysByShard[i];
        m_tally.groups.emplace(std::move(group.id), std::move(group.tally));
    }
    return std::move(m_tally);
}

Tally surveyAll(Server& server, Depth depth, const std::function<std::unique_ptr<Survey>(Depth)>& makeSurvey,
                const ProgressSink& progress) {
    for (Lanes lanes = Lanes::Several;;) {
        const auto survey = makeSurvey(depth);
        if (!walkKeys(server, lanes, [&](Shard& shard, Names names) { survey->take(shard, names); }, progress)) {
            lanes = Lanes::One;
            continue;
        }
        Tally tally = survey->finish(true);
        const Census census = censusOf(tally, 0);
        if (depth.sizes == Depth::all || tally.sizesDenied || server.gap() ||
            !(isTooVague(census) || missesGiants(server.info(), server.target().database, census)))
            return tally;
        depth.sizes = Depth::all;
    }
}

} // namespace tidemark
