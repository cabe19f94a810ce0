#include "app/cli/subject.h"

#include "core/base/wait.h"
#include "core/census/stocktake.h"
#include "core/connection/diagnosis.h"
#include "core/history/archive.h"
#include "core/history/reconstruction.h"
#include "core/monitor/looking.h"
#include "core/settings/keychain.h"
#include "core/settings/store.h"
#include "core/verdict/compose.h"

namespace tidemark {

PurgeLog Subject::purgeLog(Console& console) const {
    if (!stored)
        return {};
    auto log = readPurgeLog(historyPath(target));
    if (!log)
        console.tell(log.error());
    return std::move(log).value_or(PurgeLog());
}

Past Subject::past(Console& console, const Scheme& scheme) const {
    Past known = stored ? readPast(historyPath(target), scheme, target.database).value_or(Past()) : Past();
    purgeLog(console).addLargestTo(known, scheme, target.database);
    return known;
}

Picture Subject::wholeServer(Console& console, Server& server, Effort effort, double seconds) const {
    const auto lookingBy = [&](const Rules& saved) {
        Looking looking;
        if (!rules.accepted && effort != Effort::Layouts)
            looking.glance(server, saved);
        return looking.applyTo(saved);
    };
    const Rules own = lookingBy(rules);
    Observation home = seconds > 0 ? observeFor(seconds, server, own, console.progress())
                                   : observe(server, own, effort, console.progress());
    std::vector<Picture> others;
    for (const int database : server.otherDatabases()) {
        if (!server.select(database))
            continue;
        const Rules there = lookingBy(shelf->rules(database));
        others.push_back(compose(
            observe(server, there, effort == Effort::Full && there.scheme.layouts.empty() ? Effort::Quick : effort,
                    console.progress()),
            there));
    }
    server.select(target.database);
    Picture whole = withOtherDatabases(compose(std::move(home), own), std::move(others));
    if (whole.heldByStragglers() != nullptr)
        whole.server.clients = std::make_shared<const std::vector<Client>>(listClients(server));
    return whole;
}

std::vector<Finding> Subject::findings(Console& console, Server& server, const Picture& picture,
                                       const std::optional<Forecast>& forecast, Effort effort) const {
    constexpr double least = 5 << 20; // for an inventory to have any findings
    const RulesByDatabase rulesIn = [&](int database) { return picture.of(database).rules; };
    Inventory inventory;
    if (static_cast<double>(picture.memory.used.value_or(0)) > least && !picture.server.gap)
        inventory = effort == Effort::Quick ? takeStock(server, rulesIn, effort)
                                            : takeEnoughStock(server, rulesIn, console.progress());
    Timeline timeline;
    if (picture.memory.overRedLine()) {
        timeline.setReconstruction(reconstruct(picture, unixNow()));
        timeline.add(picture, unixNow());
    }
    return findingsOf(picture, forecast, {&inventory, timeline.secondsOver(picture.memory.redLine)});
}

Target withKeychain(const Console& console, const SavedConnection& connection) {
    constexpr double unlockSeconds = 60;
    Target target = connection.target;
    if (connection.inKeychain) {
        QObject context;
        std::optional<Target> found;
        readPasswords(target, &context, [&](const Target& read) { found = read; });
        for (const double deadline = clockNow() + unlockSeconds;
             !found && clockNow() < deadline && !console.stop().stop_requested();)
            waitUntil([&] { return found.has_value(); }, clockNow() + 0.1, {});
        target = found.value_or(target);
    }
    return target;
}

Target withPasswords(Console& console, const SavedConnection& connection) {
    Target target = withKeychain(console, connection);
    // Only a saved connection is expected to be without its password.
    for (int asked = 0; asked < 2 && !target.name.isEmpty() && target.password.empty() && !target.fetchesPassword() &&
                        Console::canAsk();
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
