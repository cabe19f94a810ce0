#include "core/monitor/fleet.h"

namespace tidemark {

Fleet::Fleet(Attention attention, RulesEdit options, std::function<void(Session&)> prepare)
    : m_attention(attention), m_options(std::move(options)), m_prepare(std::move(prepare)) {}

void Fleet::follow(const std::vector<SavedConnection>& connections) {
    const std::size_t ended = std::erase_if(
        m_members, [&](const Member& member) { return !std::ranges::contains(connections, member.connection); });
    for (const SavedConnection& connection : connections) {
        if (std::ranges::contains(m_members, connection, &Member::connection))
            continue;
        SavedConnection watched = connection;
        watched.target.readOnly = watched.target.readOnly || m_attention == Attention::Background;
        Session& session =
            *m_members
                 .emplace_back(Member{
                     connection, std::make_unique<Session>(watched, Session::Storage::Kept, m_options, m_attention)})
                 .session;
        connect(&session, &Session::changed, this, &Fleet::changed);
        connect(&session, &Session::happened, this,
                [this, &session](const Happening& happening) { emit happened(session.dashboard().name, happening); });
        m_prepare(session);
        session.startWatching();
    }
    if (ended > 0)
        emit changed();
}

} // namespace tidemark
