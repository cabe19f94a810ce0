#include "core/purge/waiting.h"

#include "core/base/format.h"
#include "core/base/wait.h"

#include <cmath>

namespace tidemark {
namespace {

/// Seconds until another check is worthwhile, or nothing if no generation is left to wait for.
std::optional<double> timeToWait(const Picture& picture, double timeLeft) {
    // Until the named version has keys, the previous one passes for current.
    const std::set<Bytes> named = picture.namedCurrent();
    const bool awaitsNamed = !named.empty() && picture.withoutKeys(named).size() == named.size();
    std::optional<double> soonest;
    for (const Generation& generation : picture.generations) {
        const Verdict& verdict = generation.verdict;
        // A stray never dies, and a neighbour that cannot in time is not the previous generation.
        if (generation.isStray || verdict.deadIn > timeLeft ||
            (verdict.state == State::Unsure && verdict.successor && !verdict.awaitsFork))
            continue;
        if (verdict.state == State::Live || (verdict.state == State::Unsure && verdict.idle) ||
            (verdict.state == State::Current && awaitsNamed)) {
            const double seconds = verdict.quietIn.value_or(verdict.deadIn.value_or(0));
            soonest = std::min(seconds, soonest.value_or(seconds));
        }
    }
    return soonest;
}

QString whyItRanOut(const Picture& picture, const QString& waited) {
    if (!picture.withoutKeys(picture.namedCurrent()).empty())
        return Tr::tr(
                   "The version named as current wrote no key within %1: check its name, and that the deploy went out.")
            .arg(waited);
    if (const auto unsure = picture.versions(State::Unsure); !unsure.empty() && picture.versions(State::Live).empty())
        return Tr::tr("After %1, %2 is still unsure: %3.")
            .arg(waited, printable(unsure.front()), picture.named(unsure.front())->verdict.reason);
    return Tr::tr("The previous generation did not go quiet within %1: check that no old instance is still running, or "
                  "wait longer.")
        .arg(waited);
}

} // namespace

Report purgeAndWait(std::vector<PurgeRequest> requests, double seconds, const std::stop_token& stop) {
    constexpr double restPerCheck = 5;
    const double start = clockNow();
    const double deadline = start + seconds;
    std::optional<double> wait;
    QString cause;
    for (PurgeRequest& request : requests) {
        request.approve = [&wait, &cause, seconds, deadline, approve = request.approve](const Check& check) {
            const bool approved = approve(check);
            if (const auto here = approved ? timeToWait(check.picture, deadline - clockNow()) : std::nullopt) {
                cause = whyItRanOut(check.picture, durationText(seconds));
                wait = std::min(here, wait ? wait : here);
            }
            return approved;
        };
    }
    Report total;
    for (;; wait.reset()) {
        const Report round = purgeEach(requests, stop);
        total.append(round);
        if (total.end != Report::End::Done || !wait)
            return total;
        if (clockNow() >= deadline) {
            total.end = Report::End::Refused;
            total.why = cause;
            return total;
        }
        const double until = std::min(deadline, clockNow() + std::max({*wait, 1.0, round.seconds * restPerCheck}));
        try {
            while (clockNow() < until) {
                requests.front().progress({.step = Progress::Step::Waiting,
                                           .done = std::llround(clockNow() - start),
                                           .total = std::llround(seconds)});
                waitFor(std::min(1.0, until - clockNow()), stop);
            }
        } catch (const Cancelled&) {
            total.end = Report::End::Cancelled;
            return total;
        }
    }
}

} // namespace tidemark
