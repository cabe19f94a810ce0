#include "widgets/main_menu.h"

#include "widgets/parts/parts.h"
#include "widgets/window_settings.h"

#include <QActionGroup>
#include <QShortcut>

namespace tidemark {

MainMenu::MainMenu(Requests& requests, QTabBar& pages) : m_pages(pages) {
    addFileMenu(requests);
    addEditMenu(requests);
    addViewMenu();
    addHelpMenu(requests);
}

void MainMenu::addFileMenu(Requests& requests) {
    QMenu* menu = addMenu(tr("&File"));
    m_needConnection << menu->addAction(tr("&Connect to another server…"), QKeySequence::Open, &requests,
                                        &Requests::chooseServer);
    menu->addAction(tr("Start the &demo"), &requests, &Requests::startDemo);
    m_waysOut = menu->actions();
    menu->addSeparator();
    m_needFigures << menu->addAction(tr("&Save the chart…"), QKeySequence::Save, &requests, &Requests::saveChart);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, [this] { window()->close(); })
        ->setMenuRole(QAction::QuitRole);
}

void MainMenu::addEditMenu(Requests& requests) {
    QMenu* menu = addMenu(tr("&Edit"));
    m_needFigures << menu->addAction(tr("&Copy a summary as Markdown"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, &requests,
                                     &Requests::copySummary);
    menu->addSeparator();
    m_needConnection << menu->addAction(tr("&Layout…"), Qt::CTRL | Qt::Key_L, &requests, &Requests::openLayoutEditor)
                     << menu->addAction(tr("Limit and &rules…"), Qt::CTRL | Qt::Key_Comma, &requests,
                                        &Requests::openRules);
}

void MainMenu::addViewMenu() {
    QMenu* menu = addMenu(tr("&View"));
    auto* group = new QActionGroup(menu);
    for (int page = 0; page < m_pages.count(); ++page) {
        m_pageActions << menu->addAction(m_pages.tabText(page), this, [this, page] { m_pages.setCurrentIndex(page); });
        group->addAction(m_pageActions.back())->setCheckable(true);
    }
    new QShortcut(QKeySequence::NextChild, &m_pages, [this] { turnPage(1); });
    new QShortcut(QKeySequence::PreviousChild, &m_pages, [this] { turnPage(m_pages.count() - 1); });
    menu->addSeparator();
    addThemeMenu(*menu);
    QAction* fullScreen = menu->addAction(
        tr("&Full screen"), this, [this] { window()->setWindowState(window()->windowState() ^ Qt::WindowFullScreen); });
    // Qt knows this shortcut only on some desktops.
    fullScreen->setShortcut(QKeySequence::keyBindings(QKeySequence::FullScreen).value(0, Qt::Key_F11));
}

void MainMenu::addThemeMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu(tr("&Theme"));
    auto* group = new QActionGroup(menu);
    for (const auto& [caption, mode] : {std::pair{tr("As the &system"), Theme::Mode::System},
                                        {tr("&Light"), Theme::Mode::Light},
                                        {tr("&Dark"), Theme::Mode::Dark}}) {
        QAction* action = menu->addAction(caption, [chosen = mode] {
            WindowSettings().setThemeMode(chosen);
            applyTheme(chosen);
        });
        group->addAction(action)->setCheckable(true);
        action->setChecked(mode == WindowSettings().themeMode());
    }
}

void MainMenu::addHelpMenu(Requests& requests) {
    QMenu* menu = addMenu(tr("&Help"));
    menu->addAction(tr("&Manual"), QKeySequence::HelpContents, &requests, &Requests::openManual);
    menu->addAction(tr("&About Tidemark"), this,
                    [this] {
                        openMessage(window(), tr("About Tidemark"),
                                    tr("Tidemark %1, on Qt %2.\n\nFree software under the GNU General Public License, "
                                       "version 3 or later. It comes with no warranty.")
                                        .arg(TIDEMARK_VERSION, qVersion()));
                    })
        ->setMenuRole(QAction::AboutRole);
}

void MainMenu::turnPage(int step) {
    int page = m_pages.currentIndex();
    do
        page = (page + step) % m_pages.count();
    while (!m_pages.isTabVisible(page));
    m_pages.setCurrentIndex(page);
}

void MainMenu::display(const Dashboard& dashboard) {
    for (QAction* action : std::as_const(m_needConnection))
        action->setEnabled(!dashboard.name.isEmpty());
    for (QAction* action : std::as_const(m_needFigures))
        action->setEnabled(dashboard.picture() != nullptr);
    int digit = Qt::Key_1;
    for (int page = 0; QAction* action : std::as_const(m_pageActions)) {
        action->setText(m_pages.tabText(page));
        action->setEnabled(m_pages.isTabVisible(page));
        action->setShortcut(action->isEnabled() ? Qt::CTRL | static_cast<Qt::Key>(digit++) : QKeySequence());
        action->setChecked(page++ == m_pages.currentIndex());
    }
}

} // namespace tidemark
