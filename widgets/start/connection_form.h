#pragma once

#include "core/connection/diagnosis.h"
#include "core/settings/saved_connection.h"
#include "widgets/parts/field.h"
#include "widgets/requests.h"

#include <QCheckBox>
#include <QComboBox>

namespace tidemark {

/// Everything about one connection, with Test, Save and Connect.
class ConnectionForm : public QFrame {
    Q_OBJECT

public:
    explicit ConnectionForm(Requests& requests);

    /// Passwords go to their own boxes, where they are hidden.
    void fill(const SavedConnection& connection);
    void focusAddress() { m_address->edit()->setFocus(); }
    void displayProblem(const QString& sentence, const WayIn& wayIn = {});
    void displayNote(const QString& sentence);
    void displayDiagnosis(const Diagnosis& diagnosis);

private:
    QWidget* makeRoute();
    QLayout* makeButtons(Requests& requests);
    void takePastedUrl();
    void fillLogin(const Target& target);
    /// Empty if something is wrong, which the form then says.
    std::optional<SavedConnection> read();

    Field* m_address =
        new Field(tr("&Address"), tr("host:port, a socket's path, or a redis://, rediss:// or redis+sentinel:// URL"));
    Field* m_user = new Field(tr("&User, for an ACL"));
    Field* m_password = new Field(tr("&Password"));
    Field* m_name = new Field(tr("&Name, to save it"));
    QComboBox* m_colour = new QComboBox;
    QCheckBox* m_readOnly = new QCheckBox(tr("&Read-only"));
    QPushButton* m_more = button(tr("TLS, SSH and Sentinel &options"), "link");
    Field* m_ssh = new Field(tr("Throu&gh SSH host"));
    Field* m_sentinelPassword = new Field(tr("Sentinel password"));
    Field* m_caFile = new Field(tr("CA file"));
    Field* m_fingerprint = new Field(tr("Or pinned SHA-256"));
    Field* m_certificate = new Field(tr("Client certificate file"));
    Field* m_key = new Field(tr("Client key file"));
    Field* m_passwordCommand =
        new Field(tr("Password command"), tr("A shell command that prints the password, for a token that expires"));
    QLabel* m_steps = paragraph();
    QLabel* m_problem = paragraph();
    QPushButton* m_trust = button(tr("Pin this certificate"));

    SavedConnection m_filled;
    QString m_untrusted;
    qsizetype m_addressLength = 0;
};

} // namespace tidemark
