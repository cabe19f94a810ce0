#pragma once

#include "core/base/job.h"
#include "core/connection/diagnosis.h"
#include "widgets/start/start_page.h"

#include <QTimer>

namespace tidemark {

/// Saves, forgets and tests the start page's connections, and fetches their passwords.
class AddressBook : public QObject {
    Q_OBJECT

public:
    AddressBook(StartPage& page, const Requests& requests);

    /// Calls `done`, at once or when the keychain has answered.
    void withPasswords(const SavedConnection& connection, const std::function<void(const Target&)>& done);
    /// Puts it on record, unless its name is saved for another server. If not, the form says why.
    bool admit(const SavedConnection& connection);
    /// `done` learns whether there was a keychain to take them.
    void rememberPasswords(const SavedConnection& connection, const std::function<void(bool)>& done);

private:
    /// All but its passwords. False if that failed, which the form then says.
    bool record(const SavedConnection& connection);
    void save(const SavedConnection& connection);
    void forget(const SavedConnection& connection);
    void test(const SavedConnection& connection);
    void reload();

    StartPage& m_page;
    QTimer m_timer;
    Job<Diagnosis> m_test;
};

} // namespace tidemark
