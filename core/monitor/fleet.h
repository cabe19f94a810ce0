#pragma once

#include "core/monitor/session.h"

namespace tidemark {

/// Sessions off screen, one for each connection of a list that may change. Lives on a thread with an event loop.
class Fleet : public QObject {
    Q_OBJECT

public:
    struct Member {
        SavedConnection connection;
        std::unique_ptr<Session> session;
    };

    /// `prepare` is called for each new session, before it starts.
    Fleet(Attention attention, RulesEdit options, std::function<void(Session&)> prepare = [](Session&) {});

    /// Ends the sessions of those that have gone or changed, and starts the missing ones.
    void follow(const std::vector<SavedConnection>& connections);
    [[nodiscard]] const std::vector<Member>& members() const { return m_members; }

signals:
    void changed();
    void happened(const QString& server, const tidemark::Happening& happening);

private:
    Attention m_attention;
    RulesEdit m_options;
    std::function<void(Session&)> m_prepare;
    std::vector<Member> m_members;
};

} // namespace tidemark
