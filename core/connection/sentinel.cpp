#include "core/connection/sentinel.h"

#include "core/connection/connection.h"

namespace tidemark {
namespace {

SentinelAnswer askOne(const Target& target, const Address& address, const std::stop_token& stop) {
    constexpr double patience = 2;
    Target sentinel = target.at(address);
    sentinel.isSentinel = true;
    sentinel.database = 0;
    sentinel.user = target.sentinelUser;
    sentinel.password = target.sentinelPassword;
    sentinel.passwordCommand.clear();
    sentinel.passwordFile.clear();
    Connection connection(sentinel, stop, patience);
    const Bytes service = target.service.toStdString();
    Commands commands{"SENTINEL", "GET-MASTER-ADDR-BY-NAME", service};
    commands.add({"SENTINEL", "MASTER", service});
    commands.add({"SENTINEL", "REPLICAS", service});
    const Replies replies = connection.call(commands);

    const auto number = [](BytesView text) { return QByteArrayView(text).toByteArray().toLongLong(); };
    const std::vector<BytesView> place = replies[0].strings();
    if (place.size() != 2)
        throw LinkFailure(
            sentinel, LinkFailure::Step::Sentinel,
            replies[0].isNil()
                ? Tr::tr("%1 knows no service named %2: check the name.").arg(subjectOf(sentinel), printable(service))
                : Tr::tr("%1 does not answer as a Sentinel: check its port.").arg(sentinel.address()),
            Failure::Kind::Login);
    SentinelAnswer answer{.primary = {printable(place[0]), static_cast<quint16>(number(place[1]))}};
    const std::vector<BytesView> fields = replies[1].strings();
    const auto field = [&](BytesView name) { return fieldIn(fields, name); };
    for (const auto& replica : replies[2].lists())
        if (!fieldIn(replica, "flags").contains("s_down"))
            answer.replicas.push_back(
                {printable(fieldIn(replica, "ip")), static_cast<quint16>(number(fieldIn(replica, "port")))});
    std::erase(answer.replicas, answer.primary);
    // During a failover the first answer is already the new primary, and the second is still about the old one.
    if (!field("role-reported-time").empty())
        answer.secondsAsPrimary = field("ip") == place[0] && field("port") == place[1]
                                      ? static_cast<double>(number(field("role-reported-time"))) / 1000
                                      : 0;
    return answer;
}

} // namespace

SentinelAnswer askSentinels(const Target& target, const std::stop_token& stop) {
    std::exception_ptr mostTelling;
    for (const Address& address : target.sentinels) {
        try {
            return askOne(target, address, stop);
        } catch (const Failure& failure) {
            if (!mostTelling || failure.kind() == Failure::Kind::Login)
                mostTelling = std::current_exception();
        }
    }
    std::rethrow_exception(mostTelling);
}

} // namespace tidemark
