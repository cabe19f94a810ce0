#include "app/gui/lookout.h"

#include "core/settings/keychain.h"
#include "core/settings/store.h"

namespace tidemark {

Lookout::Lookout(MainWindow& window) : m_window(window) {
    constexpr int followMillis = 3000;
    connect(&m_fleet, &Fleet::changed, this, &Lookout::display);
    connect(&m_fleet, &Fleet::happened, &m_window, &MainWindow::announce);
    connect(&window.requests(), &Requests::setBackground, this, [this](SavedConnection connection, bool watched) {
        connection.inBackground = watched;
        if (const auto saved = SettingsStore().save(connection); !saved)
            openMessage(&m_window, tr("Servers"), saved.error());
        follow();
    });
    m_timer.callOnTimeout(this, &Lookout::follow);
    m_timer.start(followMillis);
    follow();
}

void Lookout::setOnScreen(const QString& name) {
    m_onScreen = name;
    follow();
}

void Lookout::noteReached(const SavedConnection& connection) {
    m_logins[connection.target.name] = connection.target;
    m_keychainIsOpen = m_keychainIsOpen || connection.inKeychain;
}

bool Lookout::hasOthersThan(const QString& name) const {
    return std::ranges::any_of(m_saved, [&](const SavedConnection& saved) { return saved.target.name != name; });
}

void Lookout::follow() {
    m_saved = SettingsStore().connections().value_or(m_saved);
    std::vector<SavedConnection> watched;
    for (SavedConnection connection : m_saved) {
        Target& target = connection.target;
        if (!connection.inBackground || target.name == m_onScreen)
            continue;
        const auto login = m_logins.find(target.name);
        const bool isKnown = login != m_logins.end() && login->second.route() == target.route();
        // A keychain may ask to be unlocked, so it is left alone until a person has used it.
        if (connection.inKeychain && !isKnown) {
            if (m_keychainIsOpen)
                readPasswords(target, this, [this](const Target& found) { m_logins[found.name] = found; });
            continue;
        }
        if (isKnown) {
            target.password = login->second.password;
            target.sentinelPassword = login->second.sentinelPassword;
        }
        watched.push_back(std::move(connection));
    }
    m_fleet.follow(watched);
    display();
}

void Lookout::display() {
    std::vector<ServerRow> rows;
    rows.reserve(m_saved.size());
    for (const SavedConnection& saved : m_saved) {
        const auto member = std::ranges::find(m_fleet.members(), saved.target.name,
                                              [](const Fleet::Member& one) { return one.connection.target.name; });
        rows.push_back(
            serverRowOf(saved, member != m_fleet.members().end() ? &member->session->dashboard() : nullptr,
                        saved.inBackground ? tr("Open it once, to unlock its password.") : tr("Not watched.")));
        rows.back().isOnScreen = saved.target.name == m_onScreen;
    }
    m_window.displayServers(std::move(rows));
}

} // namespace tidemark
