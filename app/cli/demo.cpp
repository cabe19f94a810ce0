#include "app/demo/demo.h"

#include "app/cli/commands.h"
#include "core/base/failure.h"
#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/model/wording.h"
#include "core/monitor/watch.h"

namespace tidemark {
namespace {

constexpr double glance = 0.1;

void requireRunning(const Demo& demo, double deadline) {
    if (const auto trouble = demo.trouble())
        throw Failure(*trouble);
    if (clockNow() > deadline)
        throw Failure(Tr::tr("The demo's site did not fill the server in time: try again on a less busy machine."));
}

/// Narrates until writes are refused and every older generation is dead.
void watchItFill(Console& console, const Demo& demo) {
    constexpr double narrationInterval = 2;
    const double start = clockNow();
    const double deadline = start + 90;
    for (; !demo.isUp(); waitFor(glance, console.stop()))
        requireRunning(demo, deadline);
    Watch watch(demo.target(), [](int) { return Demo::rules(); });
    for (double next = start + 1;; waitFor(glance, console.stop())) {
        requireRunning(demo, deadline);
        const auto snapshot = watch.take();
        if (!snapshot || !snapshot->picture)
            continue;
        const Picture& picture = *snapshot->picture;
        if (clockNow() >= next) {
            next += narrationInterval;
            const auto hitRatio = picture.server.rates.hitRatio();
            console.print(Tr::tr("%1  serving %2  memory %3  hit ratio %4  refused writes %5/s")
                              .arg(durationText(clockNow() - start).rightJustified(6), printable(demo.version()),
                                   picture.memory.ratioText().rightJustified(4),
                                   (hitRatio ? percentText(*hitRatio) : "–").rightJustified(4),
                                   rateText(picture.server.rates.refusedWrites.value_or(0))));
        }
        if (picture.memory.refusing &&
            picture.versions(State::Dead).size() + picture.familyCount() == picture.generations.size())
            return;
    }
}

} // namespace

int runDemo(Console& console) {
    constexpr double recoverySeconds = 5;
    const Demo demo;
    const Subject subject{
        .target = demo.target(),
        .rules = Demo::rules(),
        .shelf = std::make_shared<RuleShelf>(demo.target(), false, [](Rules& rules) { rules = Demo::rules(); })};
    console.print(
        Tr::tr("A simulated site is using a private Redis with a 128 MB limit, and is about to deploy twice.\n"));
    watchItFill(console, demo);

    console.print("\n$ tidemark-cli status");
    runStatus(console, subject, Effort::Full);
    console.print("\n$ tidemark-cli purge --yes");
    const int status = runPurge(console, subject, {.yes = true});
    waitFor(recoverySeconds, console.stop());
    console.print("\n$ tidemark-cli status");
    runStatus(console, subject, Effort::Full);
    return status;
}

} // namespace tidemark
