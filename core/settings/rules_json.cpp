#include "core/settings/rules_json.h"

#include "core/base/tr.h"

#include <QJsonArray>

#include <algorithm>

namespace tidemark {
namespace {

QString encoded(const Bytes& bytes) {
    return QByteArray::fromStdString(bytes).toPercentEncoding(" !#$&'()*+,/:;<=>?@[]^{|}");
}

Bytes decoded(const QJsonValue& text) {
    return QByteArray::fromPercentEncoding(text.toString().toUtf8()).toStdString();
}

QJsonArray encodedList(const auto& list) {
    QJsonArray array;
    for (const Bytes& item : list)
        array.append(encoded(item));
    return array;
}

template <typename List>
List decodedList(const QJsonValue& array) {
    List list;
    for (const auto& item : array.toArray())
        list.insert(list.end(), decoded(item));
    return list;
}

bool isLike(const QJsonValue& value, const QJsonValue& model) {
    const QVariantList items = value.toArray().toVariantList();
    return value.type() == model.type() &&
           std::ranges::all_of(items, [](const QVariant& item) { return item.typeId() == QMetaType::QString; });
}

} // namespace

QJsonObject toJson(const Rules& rules) {
    std::vector<Bytes> layouts;
    std::ranges::transform(rules.scheme.layouts, std::back_inserter(layouts), &Layout::text);
    return {{"layouts", encodedList(layouts)},
            {"accepted", rules.accepted},
            {"declined_layouts", encodedList(rules.declined)},
            {"keep", encodedList(rules.scheme.keepGlobs)},
            {"keep_words", rules.scheme.keepWords},
            {"current_key", encoded(rules.scheme.pointerKey())},
            {"current", encodedList(rules.current)},
            {"pinned", encodedList(rules.pinned)},
            {"keep_previous", static_cast<qint64>(rules.keepPrevious)},
            {"quiet_seconds", rules.quietSeconds},
            {"ignore_replicas", rules.ignoreReplicas},
            {"cache_without_ttl", encodedList(rules.cacheWithoutTtl)},
            {"data_without_ttl", encodedList(rules.dataWithoutTtl)},
            {"limit_bytes", static_cast<qint64>(rules.limit.value_or(0))},
            {"red_line", rules.redLine}};
}

Result<void> checkFields(const QJsonObject& given, const QJsonObject& model) {
    for (auto field = given.begin(); field != given.end(); ++field)
        if (!isLike(field.value(), model.value(field.key())))
            return error(Tr::tr("\"%1\" is not a setting, or has the wrong kind of value")
                             .arg(printable(field.key().toStdString())));
    return {};
}

Result<Rules> rulesFromJson(const QJsonValue& json) {
    if (!json.isUndefined() && !json.isObject())
        return error(Tr::tr("a connection's rules are not an object"));
    QJsonObject fields = toJson(Rules());
    const QJsonObject given = json.toObject();
    if (auto checked = checkFields(given, fields); !checked)
        return error(checked.error());
    for (auto field = given.begin(); field != given.end(); ++field)
        fields[field.key()] = field.value();

    Rules rules{.scheme = {.layouts = {},
                           .keepGlobs = decodedList<std::vector<Bytes>>(fields["keep"]),
                           .keepWords = fields["keep_words"].toBool()},
                .accepted = fields["accepted"].toBool() && given.contains("layouts"),
                .declined = decodedList<std::set<Bytes>>(fields["declined_layouts"]),
                .current = decodedList<std::set<Bytes>>(fields["current"]),
                .pinned = decodedList<std::set<Bytes>>(fields["pinned"]),
                .keepPrevious = static_cast<std::size_t>(fields["keep_previous"].toInt(-1)),
                .quietSeconds = fields["quiet_seconds"].toDouble(),
                .ignoreReplicas = fields["ignore_replicas"].toBool(),
                .cacheWithoutTtl = decodedList<std::set<Bytes>>(fields["cache_without_ttl"]),
                .dataWithoutTtl = decodedList<std::set<Bytes>>(fields["data_without_ttl"]),
                .redLine = fields["red_line"].toDouble()};
    rules.scheme.setPointerKey(decoded(fields["current_key"]));
    const qint64 limit = fields["limit_bytes"].toInteger(-1);
    if (limit > 0)
        rules.limit = limit;
    for (const Bytes& text : decodedList<std::vector<Bytes>>(fields["layouts"])) {
        const auto layout = Layout::parse(text);
        if (!layout)
            return error(layout.error().chopped(1));
        rules.scheme.layouts.push_back(*layout);
    }
    for (const auto& [name, wrong] : {std::pair{"layouts", rules.scheme.layouts.empty()},
                                      {"keep_previous", rules.keepPrevious > Scheme::mostVersions},
                                      {"quiet_seconds", rules.quietSeconds <= 0 || rules.quietSeconds > 1e9},
                                      {"limit_bytes", limit < 0},
                                      {"red_line", rules.redLine < 0.01 || rules.redLine > 1}})
        if (wrong)
            return error(Tr::tr("\"%1\" is out of range").arg(name));
    return rules;
}

} // namespace tidemark
