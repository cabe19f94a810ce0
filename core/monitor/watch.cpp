#include "core/monitor/watch.h"

#include "core/base/failure.h"
#include "core/base/log.h"
#include "core/base/wait.h"
#include "core/monitor/live_census.h"
#include "core/verdict/compose.h"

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

Watch::Watch(Target target, Rules rules) : m_target(std::move(target)), m_rules(std::move(rules)) {
    m_job.start([this, first = m_rules](const std::stop_token& stop) { run(stop, first); });
}

void Watch::setRules(Rules rules) {
    m_rules = std::move(rules);
    Request request = m_requests.take().value_or(Request());
    request.rules = m_rules;
    m_requests.put(std::move(request));
}

void Watch::recount(Evidence learnt) {
    m_requests.put({.rules = m_rules, .recount = std::move(learnt)});
}

std::optional<Watch::Request> Watch::rest(double until, const LiveCensus* census, const std::stop_token& stop) {
    const bool walking = census != nullptr && census->awaitsWalk();
    while (clockNow() < until && !stop.stop_requested() && !(walking && census->hasAwaitedWalk()))
        if (auto request =
                m_requests.await(std::min(until - clockNow(), walking ? glanceInterval : longestBackOff), stop))
            return request;
    return m_requests.take();
}

void Watch::run(const std::stop_token& stop, Rules rules) {
    Target target = m_target;
    Snapshot latest;
    Recollection recollection;
    std::optional<LiveCensus> census;
    double backOff = firstBackOff;
    while (!stop.stop_requested()) {
        double next = clockNow() + pollInterval;
        try {
            if (!census || census->isOutdated())
                census.emplace(target, rules, m_ownReads, recollection, stop);
            latest = {.picture = std::make_shared<const Picture>(compose(census->look(), rules)),
                      .unixTime = unixNow(),
                      .walkProgress = census->firstWalkProgress()};
            target.otherNodes = latest.picture->server.otherNodes;
            target.knownReplicas = latest.picture->server.knownReplicas;
            backOff = firstBackOff;
        } catch (const Failure& failure) {
            census.reset();
            noteTrouble(failure, latest);
            next = clockNow() + backOff;
            backOff = std::min(backOff * 2, longestBackOff);
        }
        m_snapshots.put(latest);
        if (latest.gaveUp)
            return;

        const auto request = rest(next, census ? &*census : nullptr, stop);
        if (!request)
            continue;
        if (request->rules.scheme != rules.scheme || request->rules.ignoreReplicas != rules.ignoreReplicas) {
            census.reset();
            recollection.walkedAt = never;
        }
        rules = request->rules;
        if (census)
            census->update(rules, request->recount);
    }
}

} // namespace tidemark
