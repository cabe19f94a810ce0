#include "core/connection/diagnosis.h"

#include "core/connection/server.h"

namespace tidemark {
namespace {

using Outcome = Diagnosis::Step::Outcome;
using LinkStep = LinkFailure::Step;

/// Adds the steps that this target needs, up to and including `last`.
void passLinkSteps(const Target& target, LinkStep last, Diagnosis& diagnosis) {
    for (const auto& [step, needed, name] : {std::tuple{LinkStep::Tunnel, !target.sshHost.isEmpty(), Tr::tr("SSH")},
                                             {LinkStep::Sentinel, !target.sentinels.empty(), Tr::tr("Sentinel")},
                                             {LinkStep::Reach, true, Tr::tr("Reach")},
                                             {LinkStep::Tls, target.tls.enabled, Tr::tr("TLS")},
                                             {LinkStep::Login, true, Tr::tr("Log in")}}) {
        if (needed)
            diagnosis.steps.push_back({.name = name});
        if (step == last)
            return;
    }
}

Diagnosis::Step tryCommands(Server& server) {
    constexpr BytesView key = "tidemark:no-such-key";
    QStringList denied;
    if (server.info().denied)
        denied << "INFO";
    Connection& connection = server.shardOf(key).primary->connection();
    for (const auto& [name, command] : {std::pair<const char*, Commands>{"SCAN", {"SCAN", "0", "COUNT", "1"}},
                                        {"MEMORY USAGE", {"MEMORY", "USAGE", key}},
                                        {"OBJECT IDLETIME", {"OBJECT", "IDLETIME", key}},
                                        {"OBJECT REFCOUNT", {"OBJECT", "REFCOUNT", key}},
                                        {"PTTL", {"PTTL", key}},
                                        {"RANDOMKEY", {"RANDOMKEY"}}})
        if (connection.call(command).front().isDenial())
            denied << name;
    if (denied.empty())
        return {.name = Tr::tr("Commands")};
    return {Tr::tr("Commands"), denied.contains("SCAN") ? Outcome::Failed : Outcome::Limited,
            Tr::tr("The server does not allow %1.").arg(denied.join(", "))};
}

Diagnosis::Step tryNodes(Server& server) {
    server.dialReplicas();
    const auto problem = server.gap() ? server.gap() : server.replicaProblem();
    if (!problem)
        return {.name = Tr::tr("Nodes")};
    return {Tr::tr("Nodes"), Outcome::Limited, Tr::tr("Nothing can be called dead while %1.").arg(*problem)};
}

} // namespace

Diagnosis diagnose(const Target& target, const std::stop_token& stop) {
    Diagnosis diagnosis;
    try {
        Server server(target, stop);
        passLinkSteps(target, LinkStep::Login, diagnosis);
        diagnosis.steps.push_back(tryCommands(server));
        diagnosis.steps.push_back(tryNodes(server));
    } catch (const LinkFailure& failure) {
        diagnosis = {.wayIn = failure.wayIn()};
        passLinkSteps(target, failure.step(), diagnosis);
        diagnosis.steps.back().outcome = Outcome::Failed;
        diagnosis.steps.back().detail = failure.message();
    } catch (const Failure& failure) {
        diagnosis.steps.push_back({Tr::tr("Server"), Outcome::Failed, failure.message()});
    }
    return diagnosis;
}

} // namespace tidemark
