#include "app/cli/commands.h"
#include "app/cli/exit_status.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "app/options.h"
#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/census/stocktake.h"
#include "core/health/keyspace_findings.h"
#include "core/model/wording.h"
#include "core/verdict/compose.h"

#include <ranges>

namespace tidemark {
namespace {

QJsonObject patternJson(const PatternLoad& load) {
    QJsonObject byAge;
    for (std::size_t age = 0;
         const char* name : {"hour", "day", "week", "month", "longer", "before_restart", "unknown"})
        byAge[name] = whole(load.byAge.at(age++));
    return {{"database", load.database},
            {"pattern", printable(load.pattern)},
            {"keys", whole(load.keys)},
            {"keys_margin", marginOf(load.keys)},
            {"bytes", whole(load.bytes)},
            {"bytes_margin", marginOf(load.bytes)},
            {"types", arrayOf(load.types, printable)},
            {"idle_seconds", load.idle ? whole(load.idle->seconds) : QJsonValue()},
            {"idle_at_least", load.idle && load.idle->atLeast},
            {"bytes_by_last_use", byAge},
            {"keys_without_ttl", whole(load.withoutTtl)},
            {"keys_without_ttl_margin", marginOf(load.withoutTtl)}};
}

QJsonObject largeKeyJson(const LargeKey& key) {
    return {{"database", key.database},
            {"key", printable(key.name)},
            {"type", printable(key.type)},
            {"bytes", whole(key.bytes)},
            {"bytes_margin", marginOf(key.bytes)}};
}

QString patternTable(const Inventory& inventory) {
    constexpr std::size_t mostRows = 30;
    QList<QStringList> rows{{Tr::tr("Pattern"), Tr::tr("db"), Tr::tr("Type"), Tr::tr("Keys"), Tr::tr("Memory"),
                             Tr::tr("Last used"), Tr::tr("Unused over a week"), Tr::tr("No TTL")}};
    const auto addRow = [&](const QString& name, const QString& database, const PatternLoad& load) {
        rows.push_back({name, database, load.typeText(), keyCountText(load.keys), byteCountText(load.bytes),
                        load.idle ? load.idle->text() : "–",
                        load.idle && load.bytes && load.idle->age() != Age::BeforeRestart
                            ? percentText(load.longUnusedBytes() / std::max(1.0, load.byteCount()))
                            : "–",
                        load.withoutTtlText()});
    };
    for (const PatternLoad& load : inventory.patterns | std::views::take(mostRows))
        addRow(printable(load.pattern), QString::number(load.database), load);
    PatternLoad rest{.bytes = Figure(), .withoutTtl = Figure()};
    for (const PatternLoad& load : inventory.patterns | std::views::drop(mostRows))
        rest += load;
    if (inventory.patterns.size() > mostRows)
        addRow(Tr::tr("%1 more; --json has them all")
                   .arg(countText(static_cast<double>(inventory.patterns.size() - mostRows))),
               {}, rest);
    return tableText(rows, u"lrlrrlrr");
}

QString largestTable(const Inventory& inventory) {
    QList<QStringList> rows{{inventory.walked ? Tr::tr("Largest keys") : Tr::tr("Largest keys in the sample"),
                             Tr::tr("db"), Tr::tr("Type"), Tr::tr("Memory"), Tr::tr("Last used")}};
    for (const LargeKey& key : inventory.largest | std::views::take(10))
        rows.push_back({printable(key.name), QString::number(key.database), printable(key.type),
                        byteCountText(key.bytes), key.idle ? key.idle->text() : "–"});
    return tableText(rows, u"lrlrl");
}

QString inventoryText(const Inventory& inventory, const std::vector<Finding>& findings) {
    const PatternLoad total = inventory.total();
    QStringList lines;
    for (const Topic& topic : topicsOf(findings))
        lines << topic.lead.title + ' ' + topic.detail();
    lines << Tr::tr("%1 keys hold %2.").arg(keyCountText(total.keys), byteCountText(total.bytes));
    if (!inventory.doubt.isEmpty())
        lines << Tr::tr("Last uses are unknown or may be too early, because %1.").arg(inventory.doubt);
    lines << QString() << patternTable(inventory);
    if (!inventory.largest.empty())
        lines << QString() << largestTable(inventory);
    return lines.join('\n');
}

} // namespace

int runKeys(Console& console, const Subject& subject, Effort effort, const std::optional<Bytes>& glob) {
    if (glob && glob->empty())
        return console.fail(emptyValueText("--match"), exitUsage);
    Server server(subject.target, console.stop());
    const Inventory inventory = takeStock(
        server, [&](int database) { return subject.shelf->rules(database); }, effort, glob.value_or(Bytes()),
        console.progress());
    const std::vector<Finding> findings =
        keyspaceFindingsOf(inventory, compose(outlineOf(server, subject.rules), subject.rules));
    if (console.wantsJson())
        console.print(QJsonObject{{"complete", !inventory.gap},
                                  {"sampled", !inventory.walked},
                                  {"patterns", arrayOf(inventory.patterns, patternJson)},
                                  {"largest", arrayOf(inventory.largest, largeKeyJson)},
                                  {"findings", arrayOf(findings, findingJson)}});
    else if (inventory.patterns.empty())
        console.print(
            glob ? Tr::tr("No key matches %1. A glob is for the whole name, as in 'user:*'.").arg(printable(*glob))
                 : Tr::tr("The server has no keys."));
    else
        console.print(inventoryText(inventory, findings));
    if (inventory.gap)
        console.tell(Tr::tr("This is incomplete, because %1.").arg(*inventory.gap));
    return inventory.gap ? exitFailed : exitDone;
}

} // namespace tidemark
