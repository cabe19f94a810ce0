#pragma once

#include "widgets/start/connection_form.h"

#include <QScrollArea>

namespace tidemark {

/// Offers the demo, the saved connections, or a new one.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    explicit StartPage(Requests& requests);

    [[nodiscard]] ConnectionForm& form() const { return *m_form; }
    [[nodiscard]] const std::vector<SavedConnection>& saved() const { return m_saved; }
    void displaySaved(std::vector<SavedConnection> connections);
    /// To the server of that name, which is still connected; with none, nothing.
    void offerWayBack(const QString& name);

signals:
    void left();

private:
    QWidget* makeSavedCard(Requests& requests);
    QWidget* makeDemoCard(Requests& requests);

    ConnectionForm* m_form;
    QPushButton* m_back = button({});
    QWidget* m_savedCard = nullptr;
    QTreeWidget* m_list = listView({QString()}, tr("Saved connections"));
    std::vector<SavedConnection> m_saved;
};

} // namespace tidemark
