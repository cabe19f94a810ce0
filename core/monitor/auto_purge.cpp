#include "core/monitor/auto_purge.h"

#include "core/base/tr.h"

namespace tidemark {

std::vector<Happening> AutoPurge::follow(const Picture& picture, double now) {
    using Stage = Record::Stage;
    constexpr double settling = 60; // estimates can still show keys that have gone
    constexpr double memory = 7 * 86400;
    std::vector<Happening> returns;
    for (const Generation& generation : picture.generations) {
        Record& record = m_records.try_emplace(generation.id, Record{.bornAt = now}).first->second;
        if (generation.removable.keys.value < 1 && generation.verdict.state == State::Dead)
            continue; // only what is not cache is left of it
        record.seenAt = now;
        const bool usedSince =
            generation.verdict.idle && now - *generation.verdict.idle > record.since + 2 * idleResolution;
        if (record.stage == Stage::Gone ||
            (record.stage == Stage::Purged && (usedSince || now - record.since > settling))) {
            record.stage = Stage::Returned;
            record.since = now;
            returns.push_back(
                {Happening::Kind::Returned,
                 Tr::tr("%1 has come back after its purge, and is left alone until a new version replaces it.")
                     .arg(generation.name)});
        }
    }
    for (auto& [id, record] : m_records)
        if (record.stage == Stage::Purged && record.seenAt < now && picture.of(id.family.database).keyspace.walked)
            record.stage = Stage::Gone;
    std::erase_if(m_records, [forgotten = now - memory](const auto& entry) { return entry.second.seenAt < forgotten; });
    return returns;
}

bool AutoPurge::hasNewSuccessor(const Picture& picture, const Generation& generation, double since) const {
    return std::ranges::any_of(picture.membersOf(picture.find(generation.id)->family), [&](const Generation& other) {
        return other.verdict.state == State::Current && m_records.at(other.id).bornAt > since;
    });
}

std::optional<Order> AutoPurge::next(const Picture& picture, double now) {
    Order order{.only = std::set<GenerationId>()};
    for (const Picture* there : picture.parts()) {
        const int database = there->keyspace.database;
        if (!there->rules.accepted || (!m_allDatabases && database != picture.keyspace.database))
            continue;
        // A person who has changed the rules may have removed the cause of a refusal.
        const bool ruledAnew = std::exchange(m_rules[database], there->rules) != there->rules;
        for (const Generation& generation : there->plan.doomed) {
            Record& record = m_records.at(generation.id);
            record.notBefore = ruledAnew ? 0 : record.notBefore;
            if (now >= record.notBefore &&
                (record.stage == Record::Stage::Present ||
                 (record.stage == Record::Stage::Returned && hasNewSuccessor(picture, generation, record.since))))
                order.only->insert(generation.id);
        }
    }
    return order.only->empty() ? std::nullopt : std::optional(order);
}

void AutoPurge::noteOutcome(const Order& order, const Report& report, double now) {
    constexpr double firstBackOff = 10;
    constexpr double longestBackOff = 3600;
    constexpr double restPerCheck = 20;
    std::set<GenerationId> finished;
    for (const Report::Purged& purged : report.purged)
        if (report.end == Report::End::Done)
            finished.insert(purged.id);
    for (const GenerationId& id : *order.only) {
        Record& record = m_records[id];
        record.backOff =
            finished.contains(id)
                ? 0
                : std::min(longestBackOff, std::max({firstBackOff, 2 * record.backOff, report.seconds * restPerCheck}));
        record.notBefore = now + record.backOff;
        if (finished.contains(id)) {
            record.stage = Record::Stage::Purged;
            record.since = now;
        }
    }
}

} // namespace tidemark
