#include "core/purge/check_ahead.h"

#include "core/base/wait.h"
#include "core/census/circumstances.h"
#include "core/census/observe.h"
#include "core/verdict/policy.h"
#include "core/verdict/verdict.h"

namespace tidemark {
namespace {

Check checkGently(Server& server, const Rules& rules, const Recalled& recalled, const std::function<bool()>& isAwaited,
                  const ProgressSink& progress) {
    // Replicas are dialled by the check, so the pace is set as it goes.
    Check check = checkKeys(server, rules, {}, recalled, [&](const Progress& step) {
        server.setUrgency(isAwaited() ? Urgency::Waiting : Urgency::Ahead);
        progress(step);
    });
    server.setUrgency(Urgency::Waiting);
    return check;
}

} // namespace

CheckAhead::CheckAhead(Target target, const Rules& rules, const Recalled& recalled, std::shared_ptr<OwnReads> ownReads,
                       const std::stop_token& stop, const std::function<bool()>& isAwaited,
                       const ProgressSink& progress)
    : m_server(std::move(target), stop, std::move(ownReads)),
      m_check(checkGently(m_server, rules, recalled, isAwaited, progress)),
      m_probe(m_server, m_check.picture.keyspace.evidence) {}

bool CheckAhead::stands(const Rules& rules, std::size_t sampleKeys) {
    Picture& picture = m_check.picture;
    Evidence& evidence = picture.keyspace.evidence;
    picture.rules.accepted = rules.accepted;
    picture.rules.declined = rules.declined;
    if (picture.rules != rules || clockNow() - evidence.now > goodFor || m_check.plan.doomed.empty())
        return false;
    for (Node* node : m_server.nodes())
        node->enqueueInfo();
    readPointers(m_server, rules, evidence);
    const std::size_t witnesses = RecentUse::kept * evidence.generations.size();
    m_probe.probeWitnesses(sampleKeys > 0 ? witnesses : std::min<std::size_t>(witnesses, 40), std::nullopt,
                           [](const KeyProbe::Keys& keys) { std::ranges::for_each(keys, &ProbedKey::noteUse); });
    drawSample(m_server, rules, {.sizes = 0, .ttls = 0}, sampleKeys, evidence);
    if (m_server.reviewTopology() || m_server.gap())
        return false;
    noteCircumstances(m_server, rules, evidence);
    judge(picture);
    const Plan plan = planPurge(picture, {.only = m_check.plan.ids()});
    return plan.ids() == m_check.plan.ids();
}

} // namespace tidemark
