#include "core/history/event.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <utility>

namespace tidemark {
namespace {

Event eventOf(const Generation& generation, Event::Kind kind, double unixTime, const Picture& picture) {
    // One that has only just begun may share too few names yet to have joined its family.
    const Family& family = generation.id.family;
    const Bytes name =
        picture.families[generation.family].count > 1 && !generation.isStray ? generation.familyName : family.name();
    return {unixTime, kind, generation.id.version, family,
            picture.familyCount() > 1 && name != family.layout ? name : Bytes()};
}

} // namespace

std::multimap<double, Family> deploysAmong(const std::vector<Event>& events) {
    constexpr double sameDeploy = 600; // two windows store each one, and the pools of one layout have one each
    std::multimap<double, Family> deploys;
    std::map<Family, double> latest;
    for (const Event& event : events)
        if (event.kind == Event::Kind::Deploy &&
            event.unixTime - std::exchange(latest.try_emplace(event.family, never).first->second, event.unixTime) >
                sameDeploy)
            deploys.emplace(event.unixTime, event.family);
    return deploys;
}

QString Event::kindText() const {
    return std::array{Tr::tr("deploy"), Tr::tr("rollback"), Tr::tr("purge"), Tr::tr("limit")}.at(
        std::to_underlying(kind));
}

QString Event::label() const {
    const QString name = (familyName.empty() ? QString() : versionText(familyName) + ' ') + versionText(subject);
    return kind == Kind::Rollback ? Tr::tr("rollback to %1").arg(name) : (kindText() + ' ' + name).trimmed();
}

std::vector<Event> EventSpotter::changesIn(const Picture& picture, double unixTime, const BirthOrder& born) {
    std::vector<Event> changes;
    if (picture.server.gap)
        return changes;
    const auto maxMemory = picture.server.info.maxMemory;
    if (m_maxMemory && maxMemory && m_maxMemory != maxMemory)
        changes.push_back(
            {unixTime, Event::Kind::Limit,
             (*maxMemory == 0 ? Tr::tr("off") : sizeText(static_cast<double>(*maxMemory))).toStdString()});
    m_maxMemory = maxMemory;
    if (picture.keyspace.evidence.catchesIds())
        return changes;
    noteDeploys(picture, unixTime, born, changes);
    for (const Generation* generation : picture.notable())
        if (generation->verdict.state == State::Current)
            noteReturn(picture, *generation, unixTime, born, changes);
    return changes;
}

void EventSpotter::noteDeploys(const Picture& picture, double unixTime, const BirthOrder& born,
                               std::vector<Event>& changes) {
    std::set<GenerationId> present;
    std::set<std::pair<int, QString>> sources;
    for (const Picture* there : picture.parts())
        if (there->keyspace.walked || there->keyspace.database == picture.keyspace.database)
            sources.emplace(there->keyspace.database, there->rules.scheme.layoutsText());
    for (const Generation* notable : picture.notable()) {
        const Generation& generation = *notable;
        const int database = generation.id.family.database;
        // What comes into view with another database, or with a layout that is accepted there, was not just deployed.
        const bool watched = database == picture.keyspace.database ||
                             m_sources.contains({database, picture.of(database).rules.scheme.layoutsText()});
        const Figure& keys = generation.measure.keys;
        const bool known = !m_present || !watched || m_present->contains(generation.id);
        // A first estimate misses small generations, which must not pass for deploys when they are found.
        const bool noticeable = m_walked || (!picture.keyspace.walked && keys.margin < keys.value);
        if (!known && (keys.value < fewestKeysToStore || !(noticeable || picture.keyspace.walked)))
            continue;
        present.insert(generation.id);
        // A purged version that comes back is a rollback or a straggler, which its use will tell.
        const bool returned = generation.verdict.idle &&
                              born(generation.id) < born({m_current[{generation.id.family, generation.familyName}],
                                                          generation.id.family});
        if (!known && noticeable && !returned && !generation.verdict.isQuiet())
            changes.push_back(eventOf(generation, Event::Kind::Deploy, unixTime, picture));
    }
    m_present = std::move(present);
    m_sources = std::move(sources);
    m_walked = picture.keyspace.walked;
}

void EventSpotter::noteReturn(const Picture& picture, const Generation& current, double unixTime,
                              const BirthOrder& born, std::vector<Event>& changes) {
    // Two generations that are both in use take turns at being the most recent, which is no rollback.
    constexpr double leftAlone = 3;
    Bytes& known = m_current[{current.id.family, current.familyName}];
    const Generation* before = known == current.id.version ? nullptr : picture.find({known, current.id.family});
    const bool older = before != nullptr && born(current.id) < born(before->id);
    if (older &&
        (before->verdict.state == State::Current || before->verdict.idle < leftAlone || !current.verdict.isInUse()))
        return;
    if (older)
        changes.push_back(eventOf(current, Event::Kind::Rollback,
                                  unixTime - std::min(before->verdict.idle.value_or(0), longestStep), picture));
    known = current.id.version;
}

} // namespace tidemark
