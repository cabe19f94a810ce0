// libFuzzer's entry point. The first line of an input names a parser, and the rest is given to it. Besides not
// crashing, each must keep what its callers rely on.
#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/census/pattern_table.h"
#include "core/connection/clients.h"
#include "core/connection/cluster_map.h"
#include "core/connection/protocol.h"
#include "core/connection/target_url.h"
#include "core/discovery/discovery.h"
#include "core/health/markdown.h"
#include "core/health/metrics.h"
#include "core/layout/keep.h"
#include "core/layout/near_miss.h"
#include "core/layout/pattern.h"
#include "core/settings/rules_json.h"
#include "core/settings/saved_connection.h"
#include "core/verdict/compose.h"

#include <QJsonDocument>

#include <bitset>

namespace tidemark {
namespace {

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

/// A layout, a keep rule, and keys.
void fuzzLayout(const QByteArray& input) {
    const QByteArrayList lines = input.split('\n');
    const auto layout = Layout::parse(lines.front().toStdString());
    if (!layout)
        return;
    require(Layout::parse(layout->text()) == layout, "a layout's text reads back");
    const Scheme scheme{.layouts = {*layout}, .keepGlobs = {lines.value(1).toStdString()}};
    const Layout loose = layout->withShape("any").value();
    std::vector<SampledKey> sample;
    for (const QByteArray& line : lines.mid(2)) {
        const Bytes& key = sample.emplace_back(SampledKey{.name = line.toStdString()}).name;
        if (const auto match = layout->match(key)) {
            require(!match->version.empty() && !match->version.contains(':'), "a version has no colon");
            require(loose.match(key).has_value(), "{version:any} catches what any shape does");
            require(!globMatches(scheme.keepGlobs.front(), key) || scheme.place(key).kind == KeyKind::Kept,
                    "a keep rule keeps");
        }
    }
    findNearMiss(scheme, sample);
    previewOf(scheme, sample);
}

/// Each line is the start of a few keys.
void fuzzKeys(const QByteArray& input) {
    std::vector<SampledKey> sample;
    for (const QByteArray& line : input.split('\n'))
        for (const char* end : {"", "a", "home", "page:1", "page:2", "x/y", "_3", "Z9"})
            sample.push_back({.name = line.toStdString() + end});
    for (const Proposal& proposal : discoverLayouts(sample))
        require(!proposal.preview.versions.empty(), "a proposal catches something");
}

/// Each line is a key, and the start of more.
void fuzzPatterns(const QByteArray& input) {
    PatternTable table(4);
    double keys = 0;
    for (const QByteArray& line : input.split('\n')) {
        const Bytes name = line.toStdString();
        require(globMatches(globOf(name), name), "a name's glob matches it");
        require(!discreetName("session:" + name + "SECRET").contains("SECRET"), "no session is named");
        for (const char* end : {"", ":a", ":b", "_c", "/d"}) {
            ++table.tallyOf(name + end).keys;
            ++keys;
        }
    }
    Inventory inventory;
    for (const auto& [pattern, tally] : table.finish())
        inventory.patterns.push_back({.pattern = pattern, .keys = {static_cast<double>(tally.keys)}});
    require(inventory.patterns.size() <= 4 && treeOf(inventory).load.keys.value == keys,
            "every key has one of a few patterns");
}

void fuzzClients(const QByteArray& input) {
    for (const Client& client : parseClients(input.toStdString()))
        require(client.unreadBytes >= 0, "a backlog is not negative");
}

void fuzzChat(const QByteArray& input) {
    static const QRegularExpression code("`[^`]+`");
    static const QRegularExpression marks(R"([*_~\[\]#|\\`\n])");
    const QString text = chatText(input);
    require(!text.contains(QRegularExpression("[<>&@]|://")) && !QString(text).remove(code).contains(marks),
            "chat text cannot mention or format");
}

/// As one server, and as every node of a large cluster.
void fuzzInfo(const QByteArray& input) {
    const ServerInfo node = parseInfo(input.toStdString());
    require(node.usedMemory.value_or(1) > 0 && node.maxMemory.value_or(0) >= 0, "memory is not negative");
    for (const std::size_t nodes : {1, 40}) {
        Observation seen{.server = {.primaries = std::vector(nodes, node)}};
        seen.server.info = sumOf(seen.server.primaries);
        const Figure keys{.value = static_cast<double>(seen.server.info.database(0).keys) + 1};
        seen.keyspace.census[{KeyKind::Generation, "v1"}] = {.keys = keys, .bytes = Figure{.value = 1000}};
        const Picture picture = compose(seen, {});
        const auto forecast = forecastDeploy(picture, {});
        const auto findings = findingsOf(picture, forecast);
        require(!(markdownOf("", picture, findings) +
                  metricsOf({{"", std::make_shared<const Picture>(picture), findings, forecast}}))
                     .contains('\x1b'),
                "a server cannot write to the terminal");
    }
}

void fuzzUrl(const QByteArray& input) {
    const auto target = parseTarget(input);
    if (!target)
        return;
    const auto again = connectionFromJson({}, toJson({.target = *target}));
    require(again.has_value(), "an address that was accepted can be saved");
    const Target& saved = again->target;
    require(saved.host == target->host && saved.port == target->port && saved.socketPath == target->socketPath &&
                saved.database == target->database && saved.sentinels == target->sentinels &&
                saved.service == target->service && saved.tls == target->tls,
            "a saved address leads to the same place");
    require(!saved.hasPassword(), "no password is saved");
}

void fuzzFigure(const QByteArray& input) {
    if (const auto size = parseSize(input))
        require(*size >= 0 && parseSize(confSizeText(*size)) == size, "a size reads back");
    require(parseDuration(input).value_or(1) > 0, "a duration is above zero");
    require(parseCount(input).value_or(0) >= 0, "a count is not negative");
    require(parsePercent(input).value_or(1) <= 1, "a percentage is at most 100");
    const double factor = parseFactor(input).value_or(1);
    const SizingInput figures{.keys = static_cast<double>(parseCount(input).value_or(1)),
                              .keyBytes = static_cast<double>(parseSize(input).value_or(1)),
                              .headroom = factor,
                              .limit = parseLimit(input).value_or(1 << 20)};
    if (const auto sizing = computeSizing(figures))
        require(static_cast<double>(sizing->recommendedBytes) >= sizing->peakBytes,
                "the recommendation holds the peak");
}

void fuzzCluster(const QByteArray& input) {
    const ClusterMap map = parseClusterNodes(input.toStdString());
    std::bitset<slotCount> owned;
    std::size_t claims = 0;
    for (const ClusterMap::Member& member : map.members) {
        claims += member.ownedSlots();
        for (const auto& [first, last] : member.slotRanges)
            for (int slot = first; slot <= last; ++slot)
                owned.set(slot);
    }
    require(owned.count() == claims, "each slot has at most one owner");
}

void fuzzReply(const QByteArray& input) {
    ReplyReader reader;
    reader.feed(input.toStdString());
    for (auto reply = reader.next(); reply && *reply; reply = reader.next()) {
        const Reply& read = **reply;
        require(read.lists().size() == read.strings().size() && (!read.page() || read.strings().size() == 2),
                "an array has one length");
    }
}

void fuzzRules(const QByteArray& input) {
    if (const auto rules = rulesFromJson(QJsonDocument::fromJson(input).object()))
        require(rulesFromJson(toJson(*rules)) == rules, "rules read back");
}

} // namespace
} // namespace tidemark

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace tidemark;
    static const std::map<QByteArray, void (*)(const QByteArray&)> parsers{
        {"layout", fuzzLayout},     {"keys", fuzzKeys},       {"info", fuzzInfo},   {"url", fuzzUrl},
        {"figure", fuzzFigure},     {"cluster", fuzzCluster}, {"reply", fuzzReply}, {"rules", fuzzRules},
        {"patterns", fuzzPatterns}, {"clients", fuzzClients}, {"chat", fuzzChat}};
    const QByteArray input(data, static_cast<qsizetype>(size));
    const qsizetype split = input.indexOf('\n');
    const auto parser = parsers.find(input.left(split));
    if (parser == parsers.end())
        return -1;
    parser->second(input.mid(split + 1));
    return 0;
}
