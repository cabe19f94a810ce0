#include "core/purge/report.h"

#include "core/base/format.h"
#include "core/base/tr.h"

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
    std::vector<Bytes> names;
    std::ranges::transform(purged, std::back_inserter(names),
                           [](const Purged& generation) { return generation.id.version; });
    constexpr qsizetype readable = 40;
    const QString list = versionListText(names, names.size());
    return names.size() == 1 || list.size() <= readable ? list : Tr::tr("%1 generations").arg(names.size());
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
        sentences << (expected ? Tr::tr("%1; the keys held about %2.").arg(change, sizeText(*expected)) : change + '.');
    }
    if (unansweredKeys > 0 && heldBack.isEmpty())
        sentences << Tr::tr("Left, with no TTL: %1.").arg(keysText(static_cast<double>(unansweredKeys)));
    if (!purged.empty() && (end == End::Cancelled || end == End::Failed))
        sentences << Tr::tr("Run it again to finish.");
    return sentences.join(' ');
}

void Report::append(const Report& later) {
    end = later.end;
    why = later.why;
    for (const Purged& more : later.purged) {
        const auto same = std::ranges::find(purged, more.id, &Purged::id);
        if (same == purged.end())
            purged.push_back(more);
        else
            *same = {more.id, same->keys + more.keys,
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
    seconds += later.seconds;
    unixTime = later.unixTime;
    layouts = later.layouts;
}

} // namespace tidemark
