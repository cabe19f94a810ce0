#include "app/gui/address_book.h"

#include "core/settings/keychain.h"
#include "core/settings/store.h"
#include "widgets/window_settings.h"

namespace tidemark {

AddressBook::AddressBook(StartPage& page, const Requests& requests) : m_page(page) {
    connect(&requests, &Requests::saveConnection, this, &AddressBook::save);
    connect(&requests, &Requests::forgetConnection, this, &AddressBook::forget);
    connect(&requests, &Requests::testConnection, this, &AddressBook::test);
    m_timer.callOnTimeout([this] {
        if (const auto diagnosis = m_test.take()) {
            m_timer.stop();
            m_page.form().displayDiagnosis(diagnosis->value());
        }
    });
    reload();
}

void AddressBook::reload() {
    const auto saved = SettingsStore().connections();
    m_page.displaySaved(saved.value_or(std::vector<SavedConnection>()));
    if (!saved)
        m_page.form().displayProblem(saved.error());
}

void AddressBook::withPasswords(const SavedConnection& connection, const std::function<void(const Target&)>& done) {
    if (connection.inKeychain)
        readPasswords(connection.target, this, done);
    else
        done(connection.target);
}

bool AddressBook::admit(const SavedConnection& connection) {
    const auto taken = std::ranges::find_if(m_page.saved(), [&](const SavedConnection& saved) {
        return saved.target.name == connection.target.name && saved.target.route() != connection.target.route();
    });
    if (taken == m_page.saved().end())
        return record(connection);
    m_page.form().displayProblem(tr("%1 is saved for %2. Change or clear the name, or press Save to point it here.")
                                     .arg(taken->target.label(), taken->target.route()));
    return false;
}

bool AddressBook::record(const SavedConnection& connection) {
    const auto saved = SettingsStore().save(connection);
    reload();
    if (!saved)
        m_page.form().displayProblem(saved.error());
    return saved.has_value();
}

void AddressBook::rememberPasswords(const SavedConnection& connection, const std::function<void(bool)>& done) {
    // One that was left blank stays as it is.
    withPasswords(connection, [this, connection, done](const Target& complete) {
        storePasswords(complete, this, [this, kept = connection, done](bool stored) mutable {
            kept.inKeychain = stored;
            done(record(kept) && stored);
        });
    });
}

void AddressBook::save(const SavedConnection& connection) {
    if (connection.target.name.isEmpty()) {
        m_page.form().displayProblem(tr("Give the connection a name to save it under."));
        return;
    }
    if (!record(connection))
        return;
    m_page.form().displayNote(tr("Saved."));
    if (connection.target.hasPassword())
        rememberPasswords(connection, [this](bool stored) {
            m_page.form().displayNote(
                stored ? tr("Saved, with the password in the system's keychain.")
                       : tr("Saved. There is no keychain here, so the password is asked for each time."));
        });
}

void AddressBook::forget(const SavedConnection& connection) {
    if (connection.inKeychain)
        erasePasswords(connection.target);
    if (WindowSettings settings; settings.lastTarget() == connection.target.name)
        settings.setLastTarget({});
    const auto forgotten = SettingsStore().forget(connection.target.name);
    reload();
    if (forgotten)
        m_page.form().displayNote(
            tr("Forgotten, with its password. Saving that name again brings back its rules and history."));
    else
        m_page.form().displayProblem(forgotten.error());
}

void AddressBook::test(const SavedConnection& connection) {
    m_page.form().displayNote(tr("Testing…"));
    withPasswords(connection, [this](const Target& target) {
        m_test.start([target](const std::stop_token& stop) { return diagnose(target, stop); });
        m_timer.start(40);
    });
}

} // namespace tidemark
