#include "core/connection/connection.h"

#include "core/base/wait.h"
#include "core/connection/password_command.h"
#include "core/connection/write_fault.h"

namespace tidemark {
namespace {

double withTunnel(const Target& target, double patience) {
    constexpr double sshLogin = 10;
    return target.sshHost.isEmpty() ? patience : patience + sshLogin;
}

} // namespace

Connection::Connection(Target target, std::stop_token stop, double patience)
    : m_target(std::move(target)), m_stop(std::move(stop)), m_patience(withTunnel(m_target, patience)),
      m_link(m_target, m_stop, m_patience) {
    logIn();
    m_patience = patience;
}

void Connection::refuse(const QString& sentence, bool wantsPassword) const {
    throw LinkFailure(m_target, LinkFailure::Step::Login, sentence.arg(subjectOf(m_target)), Failure::Kind::Login,
                      {.wantsPassword = wantsPassword, .forSentinel = m_target.isSentinel});
}

Reply Connection::offerPassword() {
    constexpr double reuseSeconds = 60;
    const auto offer = [this] {
        return m_target.user.empty() ? ask({"AUTH", m_target.password})
                                     : ask({"AUTH", m_target.user, m_target.password});
    };
    if (!m_target.fetchesPassword())
        return offer();
    // A command can take seconds, and a cluster has many nodes.
    if (m_target.passwordFetchedAt > clockNow() - reuseSeconds)
        if (Reply reply = offer(); !reply.isError())
            return reply;
    m_target.password = fetchPassword(m_target, m_stop);
    m_target.passwordFetchedAt = clockNow();
    return offer();
}

void Connection::authenticate() {
    const Reply reply = offerPassword();
    if (!reply.isError())
        return;
    // The server's own words stay out of these messages, because they can quote the password.
    const auto says = [&](BytesView words) { return reply.text().contains(words); };
    if (says("without any password configured") || says("no password is set"))
        refuse(Tr::tr("%1 has no password: connect without one."));
    if (reply.text().starts_with("ERR max number") || reply.text().starts_with("DENIED"))
        reply.fail("AUTH");
    if (reply.text().starts_with("ERR wrong number of arguments"))
        refuse(Tr::tr("%1 knows no user names, so it is older than Redis 6 or a proxy: give only the password."));
    if (!m_target.passwordFile.isEmpty())
        refuse(Tr::tr("%1 refused what the password file holds: check the file and the user name."));
    if (!m_target.passwordCommand.isEmpty())
        refuse(Tr::tr("%1 refused what the password command printed: check the command and the user name."));
    refuse(m_target.user.empty() ? Tr::tr("%1 refused the password: check it, and whether a user name is "
                                          "needed, as in redis://user:@host.")
                                 : Tr::tr("%1 refused the user name or password: check both."),
           m_target.password.empty());
}

void Connection::logIn() {
    if (!m_target.password.empty() || !m_target.user.empty() || m_target.fetchesPassword())
        authenticate();
    const std::string database = std::to_string(m_target.database);
    const Reply reply = m_target.database == 0 ? ask({"PING"}) : ask({"SELECT", database});
    if (writeFaultIn(reply)) // PING shares the fate of writes, but reads still work
        return;
    if (reply.text().starts_with("NOAUTH"))
        refuse(m_target.isSentinel
                   ? Tr::tr("%1 needs a password of its own: enter it, or give it in TIDEMARK_SENTINEL_AUTH.")
                   : Tr::tr("%1 needs a password: enter it, or give it in the URL or in REDISCLI_AUTH."),
               true);
    if (reply.isError() && !reply.isDenial() && m_target.database != 0 && reply.text().starts_with("ERR"))
        refuse(Tr::tr("%1 has no database with that number: choose a lower one; a cluster has only 0."));
    if (reply.isError() && (m_target.database != 0 || !reply.isDenial()))
        reply.fail(m_target.database == 0 ? "PING" : "SELECT");
}

bool Connection::select(int database) {
    if (database != m_target.database && !ask({"SELECT", std::to_string(database)}).isError())
        m_target.database = database;
    return database == m_target.database;
}

Replies Connection::call(const Commands& commands) {
    const double start = clockNow();
    send(commands);
    Replies replies;
    const auto complete = [&] {
        while (replies.size() < commands.count()) {
            auto reply = receive();
            if (!reply)
                return false;
            replies.push_back(std::move(*reply));
        }
        return true;
    };
    if (!waitUntil(complete, start + m_patience, m_stop))
        failAsSilent();
    m_quickestCall = std::min(m_quickestCall, clockNow() - start);
    return replies;
}

Reply Connection::ask(std::initializer_list<BytesView> command) {
    return std::move(call(command).front());
}

void Connection::send(const Commands& commands) {
    if (commands.writes() && m_target.readOnly)
        throw Failure(Tr::tr("This connection is read-only: connect without that setting to change the server."));
    m_link.write(commands.wire());
}

std::optional<Reply> Connection::receive() {
    for (;;) {
        auto reply = m_reader.next();
        if (!reply)
            throw LinkFailure(m_target, LinkFailure::Step::Reach,
                              Tr::tr("%1 %2: check that this is the port of a Redis server.")
                                  .arg(subjectOf(m_target), reply.error()));
        if (*reply)
            return std::move(*reply);
        const QByteArray received = m_link.read();
        if (received.isEmpty())
            return std::nullopt;
        m_reader.feed({received.constData(), static_cast<std::size_t>(received.size())});
    }
}

void Connection::outliveStop(double patience) {
    m_stop = {};
    m_patience = patience;
}

} // namespace tidemark
