#include "core/watch/watch.h"

#include "core/job/failure.h"
#include "core/job/wait.h"
#include "core/log.h"
#include "core/watch/observer.h"

namespace tidemark {
namespace {

constexpr double pollInterval = 1;
constexpr double glanceInterval = 0.05;
constexpr double firstBackOff = 0.5;
constexpr double longestBackOff = 8;

void noteTrouble(const Failure& failure, Snapshot& snapshot) {
    if (snapshot.trouble != failure.message())
        qCWarning(logTidemark).noquote() << failure.message();
    snapshot.trouble = failure.message();
    const auto* link = dynamic_cast<const LinkFailure*>(&failure);
    snapshot.wayIn = link != nullptr ? link->wayIn() : WayIn();
    snapshot.gaveUp = failure.kind() == Failure::Kind::Login;
}

} // namespace

Watch::Watch(Target target, Rules rules)
    : m_target(std::move(target)), m_rules(rules),
      m_thread([this, rules = std::move(rules)](const std::stop_token& stop) { run(stop, rules); }) {}

void Watch::setRules(Rules rules) {
    m_rules = std::move(rules);
    Request request = m_requests.take().value_or(Request());
    request.rules = m_rules;
    m_requests.put(std::move(request));
}

void Watch::recount(Evidence learnt) {
    m_requests.put({.rules = m_rules, .recount = std::move(learnt)});
}

std::optional<Watch::Request> Watch::rest(double until, const Observer* observer, const std::stop_token& stop) {
    const bool walking = observer != nullptr && observer->awaitsWalk();
    while (clockNow() < until && !stop.stop_requested() && !(walking && observer->hasAwaitedWalk()))
        if (auto request =
                m_requests.await(std::min(until - clockNow(), walking ? glanceInterval : longestBackOff), stop))
            return request;
    return m_requests.take();
}

void Watch::run(const std::stop_token& stop, Rules rules) {
    Target target = m_target;
    Snapshot latest;
    Recollection recollection;
    std::optional<Observer> observer;
    double backOff = firstBackOff;
    while (!stop.stop_requested()) {
        double next = clockNow() + pollInterval;
        try {
            if (!observer || observer->isOutdated())
                observer.emplace(target, rules, m_ownReads, recollection, stop);
            latest = {.picture = std::make_shared<const Picture>(compose(observer->look(), rules)),
                      .unixTime = unixNow(),
                      .walkProgress = observer->firstWalkProgress()};
            target.otherNodes = latest.picture->seen.otherNodes;
            backOff = firstBackOff;
        } catch (const Cancelled&) {
            return;
        } catch (const Failure& failure) {
            observer.reset();
            noteTrouble(failure, latest);
            next = clockNow() + backOff;
            backOff = std::min(backOff * 2, longestBackOff);
        }
        m_snapshots.put(latest);
        if (latest.gaveUp)
            return;

        const auto request = rest(next, observer ? &*observer : nullptr, stop);
        if (!request)
            continue;
        if (request->rules.scheme != rules.scheme || request->rules.ignoreReplicas != rules.ignoreReplicas) {
            observer.reset();
            recollection.walkedAt = never;
        }
        rules = request->rules;
        if (observer)
            observer->update(rules, request->recount);
    }
}

} // namespace tidemark
