#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/health/findings.h"
#include "core/health/markdown.h"
#include "core/health/metrics.h"
#include "core/model/wording.h"

#include <list>
#include <ranges>

namespace tidemark {
namespace {

QJsonObject measureJson(const Measure& measure) {
    return {{"keys", whole(measure.keys)},
            {"keys_margin", marginOf(measure.keys)},
            {"bytes", whole(measure.bytes)},
            {"bytes_margin", marginOf(measure.bytes)}};
}

QJsonObject generationJson(const Generation& generation) {
    QJsonObject json = measureJson(generation.measure);
    const QJsonObject id = idJson(generation.id, generation.familyName);
    for (const QString& field : id.keys())
        json[field] = id[field];
    json["state"] = stateId(generation.verdict.state);
    json["reason"] = Picture::reason(generation);
    json["idle_seconds"] = whole(generation.verdict.idle);
    json["age_seconds"] = whole(generation.verdict.age);
    json["keys_without_ttl"] = whole(generation.measure.withoutTtl);
    json["keys_without_ttl_margin"] = marginOf(generation.measure.withoutTtl);
    return json;
}

QJsonArray layoutsJson(const Picture& picture) {
    QJsonArray all;
    for (const Picture* there : picture.parts())
        if (there->rules.accepted || !there->generations.empty())
            for (const Layout& layout : there->rules.scheme.layouts)
                all.append(QJsonObject{{"layout", printable(layout.text())},
                                       {"database", there->keyspace.database},
                                       {"proposed", !there->rules.accepted}});
    return all;
}

QString layoutsText(const Picture& picture) {
    if (picture.rules.accepted)
        return picture.rules.scheme.layoutsText();
    return picture.of(picture.keyspace.database).generations.empty()
               ? Tr::tr("none found in this database")
               : Tr::tr("%1 (proposed)").arg(picture.rules.scheme.layoutsText());
}

QJsonObject statusJson(const Picture& picture, const std::vector<Finding>& findings) {
    const Memory& memory = picture.memory;
    const auto ratio = memory.ratio();
    const Bytes& policy = picture.server.info.policy;
    QJsonObject other = measureJson(picture.other);
    other["prefixes"] = arrayOf(picture.prefixes, [](const auto& prefix) {
        QJsonObject json = measureJson(prefix.second);
        json["prefix"] = printable(prefix.first);
        return json;
    });
    return {{"complete", !picture.server.gap},
            {"sampled", !picture.keyspace.walked},
            {"memory", QJsonObject{{"used_bytes", whole(memory.used)},
                                   {"limit_bytes", whole(memory.limit)},
                                   {"used_ratio", ratio ? QJsonValue(*ratio) : QJsonValue()},
                                   {"over_red_line", ratio ? QJsonValue(memory.overRedLine()) : QJsonValue()},
                                   {"policy", policy.empty() ? QJsonValue() : printable(policy)}}},
            {"nodes", arrayOf(memory.nodes,
                              [](const NodeLoad& node) {
                                  return QJsonObject{{"address", node.address},
                                                     {"used_bytes", whole(node.used)},
                                                     {"limit_bytes", whole(node.limit)},
                                                     {"keys", static_cast<qint64>(node.keys)}};
                              })},
            {"databases", arrayOf(picture.databases,
                                  [](const DatabaseLoad& database) {
                                      return QJsonObject{{"number", database.number},
                                                         {"keys", static_cast<qint64>(database.keys)},
                                                         {"bytes", whole(database.bytes)}};
                                  })},
            {"layouts", layoutsJson(picture)},
            {"generations", arrayOf(picture.generations, generationJson)},
            {"kept", measureJson(picture.kept)},
            {"other", other},
            {"overhead_bytes", whole(picture.overhead)},
            {"findings", arrayOf(findings, findingJson)}};
}

/// By family where there are several, with the members of those that need attention.
void addGenerationRows(const Picture& picture, QList<QStringList>& rows) {
    constexpr qsizetype mostRows = 60;
    constexpr std::size_t mostMembers = 20;
    const bool grouped = picture.familyCount() > 1;
    const auto addGeneration = [&](const QString& prefix, const Generation& generation) {
        rows.push_back({prefix + printable(generation.id.version), stateText(generation.verdict.state).toLower(),
                        keyCountText(generation.measure.keys), byteCountText(generation.measure.bytes),
                        lastUsedText(generation.verdict), expiryText(generation.measure, picture.keyspace.evidence.now),
                        Picture::reason(generation)});
    };
    std::size_t family = 0;
    for (; family < picture.families.size() && rows.size() < mostRows; ++family) {
        const FamilyLoad& load = picture.families[family];
        const auto members = picture.membersOf(family);
        if (grouped && members.size() == 1) {
            addGeneration(familyText(members.front()) + ' ', members.front());
            continue;
        }
        if (grouped)
            rows.push_back({familyText(members.front()),
                            {},
                            keyCountText(load.measure.keys),
                            byteCountText(load.measure.bytes),
                            {},
                            {},
                            familySummary(picture, family)});
        if (grouped && !load.needsAttention && std::ssize(picture.generations) > mostRows / 2)
            continue;
        for (const Generation& generation : members | std::views::take(mostMembers))
            addGeneration(grouped ? "  " : "", generation);
        if (members.size() > mostMembers)
            rows.push_back({Tr::tr("  and %1 more").arg(members.size() - mostMembers)});
    }
    Measure rest{.bytes = Figure()};
    for (const FamilyLoad& load : picture.families | std::views::drop(family))
        rest += load.measure;
    if (family < picture.families.size())
        rows.push_back(
            {Tr::tr("%1 more families").arg(countText(static_cast<double>(picture.families.size() - family))),
             {},
             keyCountText(rest.keys),
             byteCountText(rest.bytes),
             {},
             {},
             Tr::tr("--json has them all")});
}

QString generationTable(const Picture& picture) {
    const std::size_t mostPrefixes = picture.generations.empty() ? 15 : 5;
    QList<QStringList> rows{{Tr::tr("Generation"), Tr::tr("State"), Tr::tr("Keys"), Tr::tr("Memory"),
                             Tr::tr("Last used"), Tr::tr("Expires"), Tr::tr("Why")}};
    addGenerationRows(picture, rows);
    const auto addRow = [&](const QString& name, const Measure& measure) {
        if (measure.keys.value > 0)
            rows.push_back({name, {}, keyCountText(measure.keys), byteCountText(measure.bytes)});
    };
    addRow(Tr::tr("Kept keys"), picture.kept);
    addRow(Tr::tr("Other keys"), picture.other);
    for (std::size_t i = 0; i < std::min(picture.prefixes.size(), mostPrefixes); ++i)
        addRow("  " + prefixText(picture.prefixes[i].first), picture.prefixes[i].second);
    for (const DatabaseLoad& database : picture.databases | std::views::take(20))
        if (database.number != picture.keyspace.database)
            addRow(databaseText(database), database.unversioned);
    if (picture.overhead)
        rows.push_back({Tr::tr("Overhead"), {}, {}, sizeText(*picture.overhead)});
    return tableText(rows, u"llrrlll");
}

QString nodeTable(const Picture& picture) {
    QList<QStringList> rows{
        {Tr::tr("Node"), Tr::tr("Keys"), Tr::tr("Memory"), Tr::tr("Limit"), Tr::tr("Full"), Tr::tr("Dead")}};
    for (const NodeLoad& node : picture.memory.nodes)
        rows.push_back({node.address, countText(static_cast<double>(node.keys)), sizeText(node.used),
                        node.limit ? sizeText(*node.limit) : "–",
                        node.limit ? fullnessText(node.used / *node.limit, picture.memory.redLine) : "–",
                        sizeText(node.deadBytes)});
    for (const QString& address : picture.server.missingNodes)
        rows.push_back({address, Tr::tr("not reached")});
    return tableText(rows, u"lrrrrr");
}

QString statusText(const Target& target, const Picture& picture, const std::vector<Finding>& findings) {
    const Finding headline = headlineOf(picture, findings);
    QString memory = memoryText(picture);
    if (picture.memory.ratio())
        memory = Tr::tr("%1 · %2 · red line at %3")
                     .arg(picture.memory.ratioText(), memory, percentText(picture.memory.redLine));
    QStringList lines{
        headline.title,
        headline.detail,
        {},
        tableText(
            {{Tr::tr("Server"),
              (target.name.isEmpty() ? target.address() : target.label()) + " · " + serverText(picture)},
             {Tr::tr("Memory"), memory},
             {Tr::tr("Layout"),
              Tr::tr("%1 · quiet period %2").arg(layoutsText(picture), durationText(picture.rules.quietSeconds))}},
            u"ll"),
        {},
        generationTable(picture)};
    if (picture.server.info.isCluster)
        lines << QString() << nodeTable(picture);
    QStringList also{QString()};
    for (const Topic& topic : topicsOf(findings)) {
        if (BytesView(topic.lead.id) == headline.id)
            lines[1] = topic.detail();
        else
            also << Tr::tr("Also: %1").arg(topic.lead.title + ' ' + topic.detail());
    }
    if (also.size() > 1)
        lines << also;
    return lines.join('\n');
}

} // namespace

int runStatus(Console& console, const Subject& subject, Effort effort, StatusFormat format) {
    Server server(subject.target, console.stop());
    Picture picture = subject.wholeServer(console, server, effort,
                                          format == StatusFormat::Markdown && effort == Effort::Full ? 1 : 0);
    const auto forecast = forecastDeploy(picture, subject.past(console, picture.rules.scheme));
    const auto findings = subject.findings(console, server, picture, forecast, effort);
    if (format == StatusFormat::Prometheus)
        console.print(metricsOf({{subject.target.label(), std::make_shared<const Picture>(picture), findings, forecast,
                                  unixNow()}})
                          .trimmed());
    else if (format == StatusFormat::Markdown)
        console.print(markdownOf(subject.target.label(), picture, findings).trimmed());
    else if (console.wantsJson())
        console.print(statusJson(picture, findings));
    else
        console.print(statusText(subject.target, picture, findings));
    // Freeing thousands of families piece by piece takes a tenth of the run, and the process is about to end.
    static auto* const unfreed = new std::list<Picture>;
    return unfreed->emplace_back(std::move(picture)).server.gap ? exitFailed : exitDone;
}

} // namespace tidemark
