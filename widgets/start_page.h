#pragma once

#include "widgets/look/field.h"
#include "widgets/requests.h"

#include <QCheckBox>

namespace tidemark {

/// Offers the demo, or a connection.
class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(Requests& requests);

    /// The password goes to its own box, where it is hidden.
    void fill(const Target& target);
    void displayProblem(const QString& sentence) { say(m_problem, sentence, "critical"); }

private:
    QWidget* makeConnectCard();
    QWidget* makeDemoCard();
    void submit();

    Requests& m_requests;
    Field* m_address = new Field(tr("&Address"), tr("host:port, a redis:// URL, or the path of a Unix socket"));
    Field* m_user = new Field(tr("&User"), tr("only for an ACL user"));
    Field* m_password = new Field(tr("&Password"), tr("never saved"));
    QCheckBox* m_readOnly = new QCheckBox(tr("&Read-only: watch, but change nothing"));
    QLabel* m_problem = paragraph();
};

} // namespace tidemark
