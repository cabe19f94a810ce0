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
    readPointer(server, rules, evidence);

    Check check;
    const auto spoolName = [&](const Shard& shard, BytesView version, BytesView key) {
        auto lists = check.names.find(version);
        if (lists == check.names.end())
            lists = check.names.try_emplace(Bytes(version)).first;
        if (order.concerns(lists->first) && !rules.current.contains(lists->first) &&
            !rules.pinned.contains(lists->first))
            check.spool->append(lists->second[&shard], key);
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
