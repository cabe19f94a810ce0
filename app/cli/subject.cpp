#include "app/cli/subject.h"

#include "core/base/wait.h"
#include "core/connection/diagnosis.h"
#include "core/history/archive.h"
#include "core/settings/keychain.h"
#include "core/settings/store.h"
#include "core/verdict/compose.h"

namespace tidemark {

PurgeLog Subject::purgeLog(Console& console) const {
    if (!stored)
        return {};
    return readPurgeLog(historyPath(target))
        .map_error([&](const QString& problem) { console.tell(problem); })
        .value_or(PurgeLog());
}

Past Subject::past(Console& console) const {
    Past known = stored ? readPast(historyPath(target), rules.scheme, target.database).value_or(Past()) : Past();
    purgeLog(console).addLargestTo(known, rules.scheme, target.database);
    return known;
}

Picture Subject::wholeServer(Console& console, Server& server, Observation home, Effort effort) const {
    std::vector<Picture> others;
    for (const int database : server.otherDatabases()) {
        if (!server.select(database))
            continue;
        const Rules there = shelf->rules(database);
        others.push_back(
            compose(observe(server, there, effort == Effort::Full && !there.accepted ? Effort::Quick : effort,
                            console.progress()),
                    there));
    }
    server.select(target.database);
    return withOtherDatabases(compose(std::move(home), rules), std::move(others));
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
