#include "core/model/wording.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/keep.h"
#include "core/layout/pattern.h"

#include <cmath>

namespace tidemark {
namespace {

constexpr auto unknown = "–";

QString withoutTtlText(const Measure& measure) {
    return measure.withoutTtl ? percentText(measure.withoutTtl->value / measure.keys.value) : unknown;
}

} // namespace

QString keyCountText(const Figure& keys) {
    return countText(keys.value) + keys.marginText();
}

QString byteCountText(const std::optional<Figure>& bytes) {
    return bytes ? sizeText(bytes->value) + bytes->marginText() : unknown;
}

QString lastUsedText(const Verdict& verdict) {
    return verdict.idle ? agoText(*verdict.idle) : unknown;
}

QString expiryText(const Measure& measure, double now) {
    if (!measure.withoutTtl)
        return unknown;
    if (!measure.lastExpiry)
        return Tr::tr("no TTL");
    if (measure.withoutTtl->value >= 1)
        return Tr::tr("%1 no TTL")
            .arg(percentText(std::clamp(measure.withoutTtl->value / measure.keys.value, 0.01, 0.99)));
    return Tr::tr("in %1").arg(durationText(std::max(0.0, *measure.lastExpiry - now)));
}

QString familyText(const Generation& generation) {
    const int database = generation.id.family.database;
    return database == 0 ? printable(generation.familyName)
                         : Tr::tr("%1 (db %2)").arg(printable(generation.familyName), QString::number(database));
}

QString familySummary(const Picture& picture, std::size_t family) {
    std::map<State, std::vector<Bytes>> versions;
    double deadBytes = 0;
    for (const Generation& generation : picture.membersOf(family)) {
        versions[generation.verdict.state].push_back(generation.id.version);
        deadBytes += generation.verdict.state == State::Dead ? generation.measure.byteCount() : 0;
    }
    QStringList parts;
    for (const auto& [state, all] : versions)
        parts << (state == State::Current ? versionListText(all, 2) : QString::number(all.size())) + ' ' +
                     stateText(state).toLower();
    return parts.join(", ") + (deadBytes > 0 ? " (" + sizeText(deadBytes) + ')' : QString());
}

QString databaseText(const DatabaseLoad& database) {
    return (database.picture && !database.picture->generations.empty() ? Tr::tr("Rest of database %1")
                                                                       : Tr::tr("Database %1"))
        .arg(database.number);
}

QString patternsText(const Generation& generation) {
    if (!generation.measure.names)
        return unknown;
    std::vector<Bytes> left = *generation.measure.names;
    const auto all = static_cast<double>(left.size());
    QStringList parts;
    for (const Bytes& pattern : commonestPatterns(left, generation.id.version)) {
        const Bytes glob = globOf(pattern, true);
        const auto share =
            static_cast<double>(std::erase_if(left, [&](const Bytes& name) { return globMatches(glob, name); })) / all;
        parts << printable(pattern) + (share > 0 && share < 1 ? " (" + percentText(share) + ')' : QString());
    }
    if (!left.empty())
        parts << Tr::tr("others, such as %1").arg(printable(discreetName(left.front())));
    return parts.join(", ");
}

QStringList planHeadings() {
    return {Tr::tr("Family"),    Tr::tr("Version"), Tr::tr("Keys"),  Tr::tr("Memory"),
            Tr::tr("Last used"), Tr::tr("No TTL"),  Tr::tr("State"), Tr::tr("Patterns")};
}

QStringList planRow(const Generation& generation) {
    return {familyText(generation),
            versionText(generation.id.version),
            keyCountText(generation.removable.keys),
            generation.measure.bytes ? sizeText(generation.heldBytes) : unknown,
            lastUsedText(generation.verdict),
            withoutTtlText(generation.measure),
            stateText(generation.verdict.state).toLower() + ": " + generation.verdict.reason,
            patternsText(generation)};
}

QStringList sweepHeadings() {
    return {Tr::tr("Pattern"), Tr::tr("Keys"), Tr::tr("Memory"), Tr::tr("Last used"), Tr::tr("No TTL")};
}

QStringList sweepRow(const PatternLoad& found) {
    return {printable(found.pattern), keyCountText(found.keys), byteCountText(found.bytes),
            found.idle.value_or(Idle()).text(), found.withoutTtlText()};
}

QString heldBackText(const Plan& plan) {
    constexpr qsizetype mostNames = 3;
    std::map<GenerationId, const Generation*> all;
    for (const auto* generations : {&plan.heldBack, &plan.doomed})
        for (const Generation& generation : *generations)
            if (generation.unanswered.keys.value >= 1)
                all.emplace(generation.id, &generation);
    Portion waiting;
    QStringList names;
    for (const auto& [id, generation] : all) {
        waiting += {generation->unanswered.keys, generation->unanswered.bytes};
        names << generation->name;
    }
    return Tr::tr("%1 of %2 have no TTL, and may be the only copy of their data.")
        .arg(keysText(waiting.keys.value) + (waiting.bytes > 0 ? " (" + sizeText(waiting.bytes) + ')' : QString()),
             names.size() > mostNames
                 ? Tr::tr("%1 and %2 more")
                       .arg(names.first(mostNames).join(", "), countText(static_cast<double>(names.size() - mostNames)))
                 : names.join(", "));
}

QString prefixText(BytesView prefix) {
    return prefix.empty() ? Tr::tr("(no common prefix)") : printable(prefix) + "…";
}

QString catchText(const Preview::Catch& caught, bool exact) {
    const double step = exact ? 1 : std::pow(10, std::max(0.0, std::floor(std::log10(std::max(caught.keys, 1.0))) - 1));
    const QString keys = keysText(std::round(caught.keys / step) * step);
    const QString text = caught.bytes > 0 ? keys + ", " + sizeText(caught.bytes) : keys;
    return exact ? text : Tr::tr("about %1").arg(text);
}

QString memoryText(const Picture& picture) {
    const Memory& memory = picture.memory;
    if (!memory.used)
        return Tr::tr("not reported");
    const QString used = sizeText(static_cast<double>(*memory.used));
    QStringList parts;
    if (memory.nodes.size() > 1 && memory.fullest() != nullptr)
        parts << Tr::tr("fullest node: %1 of %2")
                     .arg(sizeText(memory.fullest()->used), sizeText(memory.fullest()->limit.value_or(0)));
    else if (memory.limit)
        parts << Tr::tr("%1 of %2").arg(used, sizeText(static_cast<double>(*memory.limit)));
    else
        parts << (picture.server.info.maxMemory ? Tr::tr("%1, no limit") : Tr::tr("%1, limit unknown")).arg(used);
    if (memory.limitIsTyped)
        parts << Tr::tr("your limit");
    else if (!picture.server.info.policy.empty())
        parts << printable(picture.server.info.policy);
    return parts.join(" · ");
}

QString serverText(const Picture& picture) {
    const ServerInfo& server = picture.server.info;
    const double millis = picture.server.roundTrip * 1000;
    QStringList parts{server.product, server.isReplica ? Tr::tr("replica") : Tr::tr("primary"),
                      (picture.home ? Tr::tr("db %1 and %2 more")
                                          .arg(picture.keyspace.database)
                                          .arg(std::ssize(picture.databases) -
                                               std::ranges::count(picture.databases, picture.keyspace.database,
                                                                  &DatabaseLoad::number))
                                    : Tr::tr("db %1").arg(picture.keyspace.database)),
                      Tr::tr("%1 ms").arg(std::max(millis, 0.1), 0, 'f', millis < 10 ? 1 : 0)};
    if (server.isCluster)
        parts[1] =
            Tr::tr("cluster of %1 primaries").arg(picture.server.primaries.size() + picture.server.missingNodes.size());
    if (server.product.isEmpty())
        parts.remove(0, 2);
    return parts.join(" · ");
}

} // namespace tidemark
