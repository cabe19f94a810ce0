#include "core/purge/waiting.h"

#include "core/base/format.h"
#include "core/base/wait.h"

#include <cmath>

namespace tidemark {
namespace {

/// Seconds until another check is worthwhile, or nothing if no generation is left to wait for.
std::optional<double> timeToWait(const Picture& picture) {
    std::optional<double> soonest;
    const auto await = [&](double seconds) { soonest = std::min(seconds, soonest.value_or(seconds)); };
    for (const Generation& generation : picture.generations) {
        const Verdict& verdict = generation.verdict;
        // Until the named version has keys, the previous one passes for current.
        const bool standIn = verdict.state == State::Current && !verdict.named && !picture.namedCurrent().empty() &&
                             std::ranges::none_of(picture.generations, [](const Generation& g) {
                                 return g.verdict.named && g.verdict.state == State::Current;
                             });
        if (verdict.state == State::Live || (verdict.state == State::Unsure && verdict.idle) || standIn)
            await(verdict.quietIn.value_or(0));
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

Report purgeAndWait(PurgeRequest request, double seconds, const std::stop_token& stop) {
    constexpr double restPerCheck = 5;
    const double start = clockNow();
    const double deadline = start + seconds;
    std::optional<double> wait;
    QString cause;
    request.approve = [&wait, &cause, seconds, approve = request.approve](const Check& check) {
        const bool approved = approve(check);
        cause = whyItRanOut(check.picture, durationText(seconds));
        wait = approved ? timeToWait(check.picture) : std::nullopt;
        return approved;
    };
    Report total;
    for (;;) {
        const Report round = purge(request, stop);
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
                request.progress({.step = Progress::Step::Waiting,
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
