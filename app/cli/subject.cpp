#include "app/cli/subject.h"

#include "core/base/wait.h"
#include "core/connection/diagnosis.h"
#include "core/history/archive.h"
#include "core/settings/keychain.h"
#include "core/settings/store.h"

namespace tidemark {

PurgeLog Subject::purgeLog(Console& console) const {
    if (!stored)
        return {};
    return readPurgeLog(historyPath(target))
        .map_error([&](const QString& problem) { console.tell(problem); })
        .value_or(PurgeLog());
}

std::optional<KnownGeneration> Subject::largestKnown(Console& console) const {
    const auto sampled =
        stored ? readLargestSampled(historyPath(target), rules.scheme).value_or(std::nullopt) : std::nullopt;
    return tidemark::largestKnown(sampled, purgeLog(console), rules.scheme);
}

Target withPasswords(Console& console, const SavedConnection& connection) {
    constexpr double unlockSeconds = 60;
    Target target = connection.target;
    if (connection.inKeychain) {
        QObject context;
        std::optional<Target> found;
        readPasswords(target, &context, [&](const Target& read) { found = read; });
        waitUntil([&] { return found.has_value(); }, clockNow() + unlockSeconds, console.stop());
        target = found.value_or(target);
    }
    // Only a saved connection is expected to be without its password.
    for (int asked = 0; asked < 2 && !target.name.isEmpty() && target.password.empty() &&
                        target.passwordCommand.isEmpty() && Console::canAsk();
         ++asked) {
        const Diagnosis diagnosis = diagnose(target, console.stop());
        if (!diagnosis.wayIn.wantsPassword)
            break;
        if (diagnosis.wayIn.forSentinel)
            target.sentinelPassword = console.askSecret(Tr::tr("Sentinel password for %1:").arg(target.label()));
        else
            target.password = console.askSecret(Tr::tr("Password for %1:").arg(target.label()));
    }
    return target;
}

} // namespace tidemark
