#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/requests.h"

#include <QMenuBar>
#include <QTabBar>

namespace tidemark {

/// The window's menus and their shortcuts. What cannot be done now is greyed out.
class MainMenu : public QMenuBar {
    Q_OBJECT

public:
    MainMenu(Requests& requests, QTabBar& pages);

    void display(const Dashboard& dashboard);
    /// Those that lead to another server or to the demo.
    [[nodiscard]] const QList<QAction*>& waysOut() const { return m_waysOut; }

private:
    void addFileMenu(Requests& requests);
    void addEditMenu(Requests& requests);
    void addViewMenu();
    void addThemeMenu(QMenu& parent);
    void addHelpMenu(Requests& requests);
    void turnPage(int step);

    QTabBar& m_pages;
    QList<QAction*> m_waysOut;
    QList<QAction*> m_pageActions;
    QList<QAction*> m_needConnection;
    QList<QAction*> m_needFigures;
};

} // namespace tidemark
