#include "core/purge/check.h"

#include "core/census/circumstances.h"
#include "core/census/observe.h"
#include "core/verdict/compose.h"

namespace tidemark {

Check checkKeys(Server& server, const Rules& rules, const Order& order, double trustedSince,
                const ProgressSink& progress) {
    const ServerInfo before = server.info();
    Evidence evidence = openEvidence(server, rules);
    evidence.trustedSince = std::max(evidence.trustedSince, trustedSince);
    readPointers(server, rules, evidence);

    Check check;
    const auto spoolName = [&](const Shard& shard, const GroupId& group, BytesView key) {
        if (check.names.contains(group) || mayConcern(order, group.generation(), rules))
            check.spool->append(check.names[group][&shard], key);
    };
    const auto makeSurvey = [&](Depth depth) {
        check.spool = std::make_unique<NameSpool>();
        check.names.clear();
        return std::make_unique<Survey>(server, rules, depth, evidence, spoolName);
    };
    Tally tally = surveyAll(server, Depth::check(), makeSurvey, [&](Progress step) {
        step.step = Progress::Step::Checking;
        progress(step);
    });
    check.picture = compose(observationOf(server, rules, before, std::move(tally), std::move(evidence)), rules);
    check.plan = planPurge(check.picture, order);
    return check;
}

} // namespace tidemark
