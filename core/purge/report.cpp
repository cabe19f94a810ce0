#include "core/purge/report.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/pattern.h"

namespace tidemark {

std::int64_t Report::removedKeys() const {
    std::int64_t keys = 0;
    for (const Purged& generation : purged)
        keys += generation.keys;
    return keys;
}

std::optional<double> Report::expectedBytes() const {
    double bytes = 0;
    for (const Purged& generation : purged) {
        if (!generation.bytes)
            return std::nullopt;
        bytes += *generation.bytes;
    }
    return bytes;
}

QString Report::versionsText() const {
    constexpr qsizetype readable = 40;
    std::set<Bytes> families;
    std::vector<Bytes> names;
    for (const Purged& generation : purged) {
        families.insert(generation.familyName);
        names.push_back(generation.id.version);
    }
    if (families.size() > 1)
        return Tr::tr("%1 generations of %2")
            .arg(countText(static_cast<double>(names.size())), printableList({families.begin(), families.end()}, 3));
    const QString list = versionListText(names, readable);
    const QString versions =
        names.size() == 1 || list.size() <= readable ? list : Tr::tr("%1 generations").arg(names.size());
    return families.empty() || families.begin()->empty()
               ? versions
               : Tr::tr("%1 (%2)").arg(versions, printable(*families.begin()));
}

QString Report::title() const {
    QString removed = purged.empty() ? Tr::tr("Nothing was removed.")
                                     : Tr::tr("Removed %1 of %2 in %3 s.")
                                           .arg(keysText(static_cast<double>(removedKeys())), versionsText(),
                                                QString::number(seconds, 'f', seconds < 1 ? 2 : 1));
    switch (end) {
    case End::Cancelled:
        return Tr::tr("The purge was cancelled. %1").arg(removed);
    case End::Stopped:
        return Tr::tr("The purge stopped. %1").arg(removed);
    case End::Failed:
        return Tr::tr("The purge failed. %1").arg(removed);
    default:
        return removed;
    }
}

QString Report::detail() const {
    QStringList sentences;
    if (!purged.empty() && usedBefore && usedAfter) {
        const QString change =
            Tr::tr("Memory went from %1 to %2")
                .arg(sizeText(static_cast<double>(*usedBefore)), sizeText(static_cast<double>(*usedAfter)));
        const auto expected = expectedBytes();
        sentences
            << (expected
                    ? Tr::tr("%1; the keys and their table entries held about %2.").arg(change, sizeText(*expected))
                    : change + '.');
    }
    if (isStillFreeing && !purged.empty())
        sentences << Tr::tr("The server is still freeing them.");
    if (unansweredKeys > 0 && heldBack.isEmpty())
        sentences << Tr::tr("Left, with no TTL: %1.").arg(keysText(static_cast<double>(unansweredKeys)));
    if (!purged.empty() && (end == End::Cancelled || end == End::Failed))
        sentences << Tr::tr("Run it again to finish.");
    return sentences.join(' ');
}

void Report::nameAsSweep(const Bytes& glob, int database) {
    layouts = sweepMark;
    if (!purged.empty())
        purged = {{.id = {discreetName(glob), {.database = database}},
                   .familyName = sweepMark,
                   .keys = removedKeys(),
                   .bytes = expectedBytes()}};
}

void Report::append(const Report& later) {
    end = later.end;
    why = later.why;
    std::map<GenerationId, std::size_t> places;
    for (std::size_t i = 0; i < purged.size(); ++i)
        places[purged[i].id] = i;
    for (const Purged& more : later.purged) {
        const auto same =
            places.contains(more.id) ? purged.begin() + static_cast<std::ptrdiff_t>(places[more.id]) : purged.end();
        if (same == purged.end())
            purged.push_back(more);
        else
            *same = {more.id, more.familyName, same->keys + more.keys,
                     same->bytes && more.bytes ? std::optional(*same->bytes + *more.bytes) : std::nullopt,
                     std::max(same->checkedKeys, more.checkedKeys)};
    }
    std::erase_if(purged, [](const Purged& generation) { return generation.keys == 0; });
    spared = later.spared;
    keptKeys = later.keptKeys;
    unansweredKeys = later.unansweredKeys;
    heldBack = later.heldBack;
    usedBefore = usedBefore ? usedBefore : later.usedBefore;
    usedAfter = later.usedAfter;
    isStillFreeing = later.isStillFreeing;
    seconds += later.seconds;
    unixTime = later.unixTime;
    layouts = later.layouts;
}

void Report::addDatabase(const Report& other) {
    if (end == End::Done || other.end == End::Cancelled) {
        end = other.end;
        why = other.why;
    }
    purged.insert(purged.end(), other.purged.begin(), other.purged.end());
    spared.insert(spared.end(), other.spared.begin(), other.spared.end());
    keptKeys += other.keptKeys;
    unansweredKeys += other.unansweredKeys;
    heldBack = (heldBack + ' ' + other.heldBack).trimmed();
    usedAfter = other.usedAfter;
    isStillFreeing = other.isStillFreeing;
    seconds += other.seconds;
    unixTime = other.unixTime;
}

} // namespace tidemark
