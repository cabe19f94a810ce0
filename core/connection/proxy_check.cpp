#include "core/connection/proxy_check.h"

#include "core/connection/connection.h"

namespace tidemark {

void ruleOutProxy(Target target, std::initializer_list<BytesView> command, const std::stop_token& stop) {
    constexpr double patience = 1;
    target.database = 0;
    std::optional<Connection> again;
    try {
        again.emplace(target, stop, patience);
        again->ask(command);
    } catch (const HangUp&) {
        if (again)
            throw LinkFailure(target, LinkFailure::Step::Reach,
                              Tr::tr("%1 answers PING but hangs up on %2, as a proxy such as twemproxy does: connect "
                                     "straight to each Redis server behind it.")
                                  .arg(subjectOf(target), printable(*command.begin())),
                              Failure::Kind::Login);
    } catch (const Failure&) {
        return; // it really has gone
    }
}

} // namespace tidemark
