#include "core/monitor/watch.h"

#include "core/base/failure.h"
#include "core/base/log.h"
#include "core/base/wait.h"

namespace tidemark {
namespace {

constexpr double pollInterval = 1;
constexpr double glanceInterval = 0.05;
constexpr double firstBackOff = 0.5;
constexpr double longestBackOff = 8;

constexpr double loginBackOff = 60;

/// A deploy is followed closely until its predecessor can have gone quiet.
double stirredUntil(const Picture* before, const Picture& after) {
    constexpr double aftermath = 10;
    constexpr double longest = 300;
    if (before == nullptr)
        return clockNow() + 2 * pollInterval;
    const bool stirred = after.generations.size() > before->generations.size() ||
                         after.versions(State::Live).size() > before->versions(State::Live).size();
    // Among many generations some are always coming or going.
    return stirred && after.generations.size() < 200
               ? clockNow() + std::min(after.rules.quietSeconds + aftermath, longest)
               : never;
}

void noteTrouble(const Failure& failure, Snapshot& snapshot) {
    if (snapshot.trouble != failure.message())
        qCWarning(logTidemark).noquote() << failure.message();
    snapshot.trouble = failure.message();
    const auto* link = dynamic_cast<const LinkFailure*>(&failure);
    snapshot.wayIn = link != nullptr ? link->wayIn() : WayIn();
    snapshot.gaveUp = failure.kind() == Failure::Kind::Login;
}

} // namespace

Watch::Watch(Target target, RulesByDatabase rules, Attention attention)
    : m_target(std::move(target)), m_rules(std::move(rules)), m_attention(attention) {
    m_job.start([this](const std::stop_token& stop) { run(stop); });
}

std::uint64_t Watch::recount(std::map<int, Evidence> learnt) {
    learnt.merge(m_requests.take().value_or(Request()).learnt);
    m_requests.put({std::move(learnt), ++m_requested});
    return m_requested;
}

std::optional<Watch::Request> Watch::rest(double until, const ServerCensus* census, const std::stop_token& stop) {
    const bool walking = census != nullptr && census->awaitsWalk();
    while (clockNow() < until && !stop.stop_requested() && !(walking && census->hasAwaitedWalk()))
        if (auto request =
                m_requests.await(std::min(until - clockNow(), walking ? glanceInterval : longestBackOff), stop))
            return request;
    return m_requests.take();
}

void Watch::run(const std::stop_token& stop) {
    Target target = m_target;
    Snapshot latest;
    Recollection recollection;
    std::optional<ServerCensus> census;
    std::vector<std::shared_ptr<const Picture>> lent; // a large one takes too long to free on the window's thread
    double backOff = firstBackOff;
    double hurryUntil = never;
    std::uint64_t recounts = 0;
    while (!stop.stop_requested()) {
        double next = clockNow() + pollInterval;
        try {
            if (!census || census->isOutdated())
                census.emplace(target, m_rules, m_attention, m_ownReads, recollection, stop);
            const std::shared_ptr<const Picture> before = latest.picture;
            latest = {.picture = std::make_shared<const Picture>(census->look()),
                      .unixTime = unixNow(),
                      .recounts = recounts,
                      .wereCurrent = recollection.wereCurrent,
                      .savedLayouts = census->savedLayouts(),
                      .walkProgress = census->firstWalkProgress()};
            for (const auto& [database, looking] : recollection.looking)
                latest.proposals.push_back(looking.proposals());
            target.otherNodes = latest.picture->server.otherNodes;
            target.knownReplicas = latest.picture->server.knownReplicas;
            hurryUntil = std::max(hurryUntil, stirredUntil(before.get(), *latest.picture));
            if (clockNow() > hurryUntil || m_attention == Attention::Background)
                next += calmIntervalOf(m_attention) - pollInterval;
            backOff = firstBackOff;
            lent.push_back(latest.picture);
            std::erase_if(lent, [](const auto& picture) { return picture.use_count() == 1; });
        } catch (const Failure& failure) {
            census.reset();
            noteTrouble(failure, latest);
            next = clockNow() + (latest.gaveUp ? loginBackOff : backOff);
            backOff = std::min(backOff * 2, longestBackOff);
        }
        m_snapshots.put(latest);
        if (latest.gaveUp && m_attention != Attention::Unattended)
            return;

        const auto request = rest(next, census ? &*census : nullptr, stop);
        recounts = request ? request->number : recounts;
        if (request && census)
            census->recount(request->learnt);
    }
}

} // namespace tidemark
