#include "core/verdict/mistyped_rules.h"

#include "core/base/tr.h"
#include "core/layout/keep.h"

#include <QRegularExpression>

#include <algorithm>

namespace tidemark {
namespace {

/// Whether a name that has no keys was surely meant for this version: "42" for v42, a hash cut shorter or longer or as
/// Tidemark shortens it, a glob, or the version inside quotes, a list or a key.
bool wasMeantFor(const Bytes& name, const Bytes& version) {
    static const QRegularExpression between(R"([\s,;:/={}*"'`\[\]()\x{feff}\x{2018}-\x{201f}]+)");
    static const QRegularExpression hash("^(?=.*[a-f])[0-9a-f]{7,}$");
    constexpr qsizetype fewestDigits = 4;
    const auto loosely = [](const QString& text) {
        return text.toLower().mid(text.startsWith('v', Qt::CaseInsensitive) ? 1 : 0);
    };
    if (globMatches(name, version))
        return true;
    const QString real = loosely(QString::fromStdString(version));
    const QString typed = QString::fromStdString(name).replace("...", "…");
    return std::ranges::any_of(typed.split(between, Qt::SkipEmptyParts) << typed, [&](const QString& part) {
        const QString word = loosely(part);
        if (word.contains("…"))
            return real.startsWith(word.section("…", 0, 0)) && real.endsWith(word.section("…", -1));
        const auto& [shorter, longer] = word.size() < real.size() ? std::tie(word, real) : std::tie(real, word);
        return word == real || (shorter.size() >= fewestDigits && longer.startsWith(shorter) && longer.contains(hash));
    });
}

bool namesAFamily(const Picture& picture, const Bytes& name) {
    return std::ranges::any_of(picture.generations,
                               [&](const Generation& g) { return name.starts_with(g.familyName + '='); }) ||
           std::ranges::any_of(picture.rules.scheme.layouts, [&](const Layout& layout) {
               return name.starts_with(Family{.layout = layout.text()}.name() + '=');
           });
}

/// Of a generation, its own. A sweep also finds keys under no layout, where any field that looks like one may be.
std::vector<Bytes> versionsIn(const Generation& doomed) {
    static const QRegularExpression between("[:/|{}]");
    if (!doomed.id.family.layout.empty() || !doomed.measure.names)
        return {doomed.id.version};
    std::vector<Bytes> fields;
    for (const Bytes& name : *doomed.measure.names)
        for (const QString& field : QString::fromStdString(name).split(between))
            if (const Bytes text = field.toStdString(); Shape().accepts(text) && !std::ranges::all_of(text, isDigit))
                fields.push_back(text);
    return fields;
}

std::optional<QString> mistypedName(const Picture& picture, const std::vector<const Generation*>& doomed) {
    for (const auto& [names, sentence] :
         {std::pair{picture.rules.pinned, Tr::tr("%1 is pinned and has no keys, but %2 has. Correct the pin.")},
          {picture.namedCurrent(), Tr::tr("%1 is named as current and has no keys, but %2 has. Correct the name.")}}) {
        for (const Bytes& name : picture.withoutKeys(names)) {
            // One that is spelt out for a family says nothing of another family's.
            const bool spelt = namesAFamily(picture, name);
            for (const Generation* generation : doomed)
                for (const Bytes& version : versionsIn(*generation))
                    if (wasMeantFor(name, version) && (!spelt || name.starts_with(generation->familyName + '=')))
                        return sentence.arg(printable(name), printable(version));
        }
    }
    return std::nullopt;
}

/// A keep rule matches whole keys, so one that is a version or a part of a name keeps nothing.
std::optional<QString> mistakenKeepRule(const Picture& picture, const std::vector<const Generation*>& doomed) {
    for (const Generation* generation : doomed) {
        if (std::ranges::count(picture.rules.scheme.keepGlobs, generation->id.version) > 0)
            return Tr::tr("The keep rule %1 is a version, and keeps no key. Pin it instead.")
                .arg(printable(generation->id.version));
        if (const auto miss = picture.keyspace.missedKeepRules.find(generation->id);
            miss != picture.keyspace.missedKeepRules.end())
            return Tr::tr("The keep rule %1 matches no key under the layout. Each rule is one glob on the whole name, "
                          "in its own case: "
                          "write %2")
                .arg(printable(miss->second.rule), printable(miss->second.meant));
    }
    return std::nullopt;
}

} // namespace

std::optional<QString> mistypedRule(const Picture& picture, const std::vector<const Generation*>& doomed) {
    const auto mistyped = mistypedName(picture, doomed);
    return mistyped ? mistyped : mistakenKeepRule(picture, doomed);
}

} // namespace tidemark
