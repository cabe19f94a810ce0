#pragma once

#include "core/monitor/fleet.h"
#include "widgets/main_window.h"

namespace tidemark {

/// Keeps a light watch on the saved servers that are not on screen, and tells the window of them all.
class Lookout : public QObject {
    Q_OBJECT

public:
    explicit Lookout(MainWindow& window);

    /// That one has a session of its own, and is left out. With no name, none has.
    void setOnScreen(const QString& name);
    /// With the passwords that a person has typed or unlocked, which it may now use too.
    void noteReached(const SavedConnection& connection);
    [[nodiscard]] bool hasOthersThan(const QString& name) const;

private:
    void follow();
    void display();

    MainWindow& m_window;
    std::vector<SavedConnection> m_saved;
    QString m_onScreen;
    std::map<QString, Target> m_logins; ///< by name
    bool m_keychainIsOpen = false;
    Fleet m_fleet{Attention::Background, [](Rules&) {}};
    QTimer m_timer;
};

} // namespace tidemark
