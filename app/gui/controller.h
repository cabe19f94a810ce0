#pragma once

#include "app/demo/demo.h"
#include "app/gui/address_book.h"
#include "app/gui/lookout.h"
#include "core/monitor/session.h"
#include "widgets/main_window.h"

namespace tidemark {

/// Carries out the window's requests, on the session and the demo that it owns.
class Controller : public QObject {
    Q_OBJECT

public:
    /// `options` applies the command line's options to the rules of the first server that is reached.
    explicit Controller(MainWindow& window, RulesEdit options = [](Rules&) {});
    ~Controller() override;
    Q_DISABLE_COPY_MOVE(Controller)

    /// From now on, off screen.
    void watchSavedServers() { m_lookout.emplace(m_window); }
    void connectTo(const SavedConnection& connection);
    void startDemo();
    void leave();

    /// Null with no connection.
    [[nodiscard]] const Dashboard* dashboard() const { return m_session ? &m_session->dashboard() : nullptr; }
    [[nodiscard]] const Session* session() const { return m_session.get(); }

signals:
    void failed(const QString& sentence);

private:
    void open(std::unique_ptr<Session> session, const QString& savedName = {});
    void close();
    void noteReached(const SavedConnection& connection, bool passwordWasTyped);
    void fail(const QString& sentence, const WayIn& wayIn = {});
    void followDemo();

    MainWindow& m_window;
    RulesEdit m_options;
    std::optional<QString> m_optionsRoute; ///< that server
    AddressBook m_addressBook;
    std::optional<Lookout> m_lookout;
    QTimer m_demoTimer;
    std::unique_ptr<Demo> m_demo;
    std::unique_ptr<Session> m_session;
};

} // namespace tidemark
