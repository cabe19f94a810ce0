#include "widgets/main_window.h"

#include "core/base/log.h"
#include "core/health/keyspace_findings.h"
#include "core/health/markdown.h"
#include "widgets/dialogs/force_dialog.h"
#include "widgets/dialogs/layout_dialog.h"
#include "widgets/dialogs/review_dialog.h"
#include "widgets/dialogs/rules_dialog.h"
#include "widgets/dialogs/sweep_dialog.h"
#include "widgets/dialogs/ttl_dialog.h"
#include "widgets/manual_window.h"
#include "widgets/parts/tab_order.h"
#include "widgets/window_settings.h"

#include <QApplication>
#include <QClipboard>
#include <QDateTime>
#include <QFileDialog>
#include <QMenu>
#include <QScreen>
#include <QShortcut>

namespace tidemark {

MainWindow::MainWindow()
    : m_topBar(new TopBar(m_requests, makeSwitcher(),
                          {tr("Overview"), tr("Keyspace"), tr("Sizing"), tr("TTL and eviction"), tr("Findings"),
                           tr("Purges"), tr("Nodes"), tr("Servers")})),
      m_menu(new MainMenu(m_requests, *m_topBar->tabs())) {
    setWindowIcon(applicationIcon());
    for (QWidget* page : std::initializer_list<QWidget*>{m_start, m_overview, m_keyspace, m_sizing, m_eviction,
                                                         m_findings, m_purges, m_nodes, m_servers}) {
        page->setFocusPolicy(Qt::ClickFocus);
        m_pages->addWidget(page);
    }

    QBoxLayout* layout = column(0);
    layout->setMenuBar(m_menu);
    layout->addWidget(m_topBar);
    layout->addWidget(m_demoBar);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_footer);
    setLayout(layout);
    tabAsLaidOut(this);
    setMinimumSize(960, 600);
    if (!restoreGeometry(WindowSettings().geometry())) {
        resize(1280, 800);
        if (screen()->availableSize().height() < height())
            setWindowState(Qt::WindowMaximized);
    }

    QTabBar* tabs = m_topBar->tabs();
    connect(tabs, &QTabBar::tabBarClicked, this, [this] { chooseServer(false); });
    connect(&m_requests, &Requests::chooseServer, this, [this] { chooseServer(true); });
    new QShortcut(QKeySequence::Cancel, m_start, this, [this] { chooseServer(false); });
    connect(m_start, &StartPage::left, this, [this] { chooseServer(false); });
    connect(&m_requests, &Requests::openOverview, tabs, [tabs] { tabs->setCurrentIndex(Overview); });
    connect(&m_requests, &Requests::openKeyspace, tabs, [tabs] { tabs->setCurrentIndex(Keyspace); });
    // Its progress and its report are told in a banner.
    const auto toBanner = [tabs] { tabs->setCurrentIndex(tabs->currentIndex() == Keyspace ? Keyspace : Overview); };
    connect(&m_requests, &Requests::purge, tabs, toBanner);
    connect(&m_requests, &Requests::acceptAndPurge, tabs, toBanner);
    connect(tabs, &QTabBar::currentChanged, this, [this, tabs] {
        m_isChoosing = false;
        m_hasTurned = true;
        refresh();
        if (!tabs->hasFocus())
            focusPage();
    });
    connect(&m_requests, &Requests::openSizing, tabs, [tabs] { tabs->setCurrentIndex(Sizing); });
    connect(&m_requests, &Requests::openFindings, tabs, [tabs] { tabs->setCurrentIndex(Findings); });
    connect(&m_requests, &Requests::saveChart, this, &MainWindow::saveChart);
    connect(&m_requests, &Requests::copySummary, this, [this] {
        QApplication::clipboard()->setText(
            markdownOf(m_dashboard->name, *m_dashboard->picture(), m_dashboard->findings));
        m_footer->confirm(tr("The summary is on the clipboard."));
    });
    connect(m_eviction, &EvictionPage::rangeChanged, this, &MainWindow::refresh);
    connectDialogs();
    displayDemo(std::nullopt);
    attach(nullptr);
}

QMenu* MainWindow::makeSwitcher() {
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (const SavedConnection& saved : m_start->saved()) {
            QAction* action = menu->addAction(plainCaption(saved.target.label()), this,
                                              [this, saved] { emit m_requests.connectTo(saved); });
            action->setCheckable(true);
            action->setChecked(saved.target.label() == m_dashboard->name);
        }
        menu->addSeparator();
        menu->addActions(m_menu->waysOut());
    });
    return menu;
}

void MainWindow::connectDialogs() {
    connect(&m_requests, &Requests::openLayoutEditor, this,
            [this] { (new LayoutDialog(this, m_requests, *m_dashboard))->open(); });
    connect(&m_requests, &Requests::openRules, this,
            [this] { (new RulesDialog(this, m_requests, m_dashboard->rules))->open(); });
    connect(&m_requests, &Requests::openManual, this, [this] {
        auto* manual = findChild<ManualWindow*>();
        manual = manual != nullptr ? manual : new ManualWindow(this);
        manual->show();
        manual->activateWindow();
    });
    connect(&m_requests, &Requests::reviewLayouts, this, &MainWindow::openReview);
    connect(&m_requests, &Requests::confirmSweep, this, [this](const Order& order) {
        if (m_dashboard->picture() != nullptr && !m_dashboard->purging)
            (new SweepDialog(this, m_requests, order, m_dashboard->canChangeServer()))->open();
    });
    connect(&m_requests, &Requests::confirmPurge, this, &MainWindow::openForceDialog);
    connect(&m_requests, &Requests::askAboutTtl, this, [this](const std::optional<Family>& family) {
        const Picture* picture = m_dashboard->picture();
        if (picture == nullptr || (!family && picture->plan.heldBack.empty()))
            return;
        if (const Family chosen = family ? *family : picture->plan.heldBack.front().id.family;
            mayDeleteIn(chosen.database))
            (new TtlDialog(this, m_requests, picture->of(chosen.database), chosen))->open();
    });
    connect(&m_requests, &Requests::askWhichIsDeployed, this, [this] { openForceDialog(std::nullopt); });
}

bool MainWindow::mayDeleteIn(int database, const Order& order) {
    if (!m_dashboard->canChangeServer())
        return false;
    const bool accepted = m_dashboard->picture()->of(database).rules.accepted;
    if (!accepted)
        openReview(order);
    return accepted;
}

void MainWindow::openReview(const Order& order) {
    if (m_dashboard->picture() != nullptr && m_dashboard->picture()->restsOnProposals())
        (new ReviewDialog(this, m_requests, *m_dashboard, order))->open();
}

void MainWindow::displayPlan(const Plan& plan) {
    for (SweepDialog* dialog : findChildren<SweepDialog*>())
        dialog->displayPlan(plan);
}

void MainWindow::chooseServer(bool choosing) {
    choosing = choosing && m_dashboard != &m_nothing;
    if (std::exchange(m_isChoosing, choosing) == choosing)
        return;
    refresh();
    focusPage();
}

/// On a server with no versions, the keyspace is the story.
void MainWindow::turnToTheNews() {
    const Picture* picture = m_dashboard->picture();
    if (picture == nullptr || !m_dashboard->inventory || m_isChoosing || std::exchange(m_hasTurned, true))
        return;
    if (picture->generations.empty() && !picture->rules.accepted &&
        std::ranges::any_of(m_dashboard->findings, isAboutKeyspace))
        m_topBar->tabs()->setCurrentIndex(Keyspace);
}

void MainWindow::openForceDialog(const std::optional<Order>& order) {
    const std::shared_ptr<const Picture>& whole = m_dashboard->snapshot.picture;
    if (!whole)
        return;
    const bool onlyElsewhere = !whole->generations.empty() && whole->of(m_dashboard->database).generations.empty();
    const int database = order.value_or(Order()).database.value_or(
        onlyElsewhere ? whole->generations.front().id.family.database : m_dashboard->database);
    if (mayDeleteIn(database, order && order->kind == Order::Kind::AllBut ? *order : Order()))
        (new ForceDialog(this, m_requests, {whole, &whole->of(database)}, order))->open();
}

void MainWindow::attach(const Dashboard* dashboard) {
    // What they were about to do was meant for the previous connection.
    for (QDialog* dialog : findChildren<QDialog*>())
        dialog->reject();
    m_dashboard = dashboard != nullptr ? dashboard : &m_nothing;
    m_overview->display(*m_dashboard);
    m_keyspace->display(*m_dashboard);
    m_sizing->reset();
    m_topBar->tabs()->setCurrentIndex(Overview);
    m_topBar->tabs()->setTabText(Overview, dashboard != nullptr ? tr("Overview") : tr("Start"));
    m_isChoosing = m_hasTurned = false;
    for (const Tab tab : {Keyspace, Eviction, Findings, Purges})
        m_topBar->showTab(tab, dashboard != nullptr);
    setWindowTitle(dashboard != nullptr ? tr("%1 – Tidemark").arg(dashboard->name) : "Tidemark");
    refresh();
    focusPage();
}

/// Left to itself, Qt would focus the page's first button, which may be the one that deletes.
void MainWindow::focusPage() {
    if (m_pages->currentWidget() == m_start)
        m_start->form().focusAddress();
    else
        m_pages->currentWidget()->setFocus();
}

void MainWindow::refresh() {
    turnToTheNews();
    m_start->offerWayBack(m_isChoosing ? m_dashboard->name : QString());
    m_topBar->display(*m_dashboard);
    m_footer->display(*m_dashboard);
    const Picture* picture = m_dashboard->picture();
    if (const bool cluster = picture != nullptr && picture->server.info.isCluster;
        cluster != m_topBar->tabs()->isTabVisible(Nodes))
        m_topBar->showTab(Nodes, cluster);
    m_pages->setCurrentWidget(displayPage(m_topBar->tabs()->currentIndex()));
    emit m_requests.showKeyspace(m_pages->currentWidget() == m_keyspace);
    refreshServers();
    m_menu->display(*m_dashboard);
    setProperty(Dialog::serverProperty, m_dashboard->isAmongSeveral ? m_dashboard->name : QString());
}

void MainWindow::displayServers(std::vector<ServerRow> rows) {
    m_saved = std::move(rows);
    refreshServers();
    m_menu->display(*m_dashboard);
}

void MainWindow::refreshServers() {
    std::vector<ServerRow> rows = m_saved;
    std::optional<Severity> elsewhere;
    for (ServerRow& row : rows) {
        if (row.isOnScreen && m_dashboard != &m_nothing)
            (row = serverRowOf(row.connection, m_dashboard)).isOnScreen = true;
        else if (row.severity > Severity::Info)
            elsewhere = std::max(elsewhere, row.severity);
    }
    sortWorstFirst(rows);
    QTabBar* tabs = m_topBar->tabs();
    if (tabs->isTabVisible(Servers) == rows.empty())
        m_topBar->showTab(Servers, !rows.empty());
    if (std::exchange(m_elsewhere, elsewhere) != elsewhere) {
        tabs->setTabIcon(Servers, elsewhere ? dotOf(theme().of(*elsewhere)) : QIcon());
        tabs->setAccessibleTabName(Servers, elsewhere ? tr("Servers: another one needs attention") : tr("Servers"));
    }
    if (tabs->currentIndex() == Servers)
        m_servers->display(rows);
    if (m_dashboard != &m_nothing && std::ranges::none_of(rows, &ServerRow::isOnScreen))
        rows.push_back(serverRowOf({{.name = m_dashboard->name}}, m_dashboard));
    sortWorstFirst(rows);
    m_tray->display(rows);
}

QWidget* MainWindow::displayPage(int tab) {
    const Picture* picture = m_dashboard->picture();
    if (m_isChoosing)
        return m_start;
    if (tab == Servers)
        return m_servers;
    if (tab == Sizing) {
        m_sizing->display(*m_dashboard);
        return m_sizing;
    }
    if (m_dashboard == &m_nothing)
        return m_start;
    if (tab == Purges) {
        m_purges->display(m_dashboard->log);
        return m_purges;
    }
    if (tab == Overview || picture == nullptr) {
        m_overview->display(*m_dashboard);
        return m_overview;
    }
    if (tab == Keyspace) {
        m_keyspace->display(*m_dashboard);
        return m_keyspace;
    }
    if (tab == Eviction) {
        m_eviction->display(*m_dashboard);
        return m_eviction;
    }
    if (tab == Findings) {
        m_findings->display(*m_dashboard);
        return m_findings;
    }
    m_nodes->display(*picture);
    return m_nodes;
}

void MainWindow::saveChart() {
    m_topBar->tabs()->setCurrentIndex(Overview);
    auto* dialog = new QFileDialog(
        this, tr("Save the chart"),
        QDir::home().filePath(QDateTime::currentDateTime().toString("'tidemark'-yyyy-MM-dd-HHmm'.png'")),
        tr("PNG pictures (*.png)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("png");
    connect(dialog, &QFileDialog::fileSelected, this, [this, chart = m_overview->chartPicture()](const QString& path) {
        if (chart.save(path, "PNG"))
            m_footer->confirm(tr("The chart is saved."));
        else
            openMessage(this, tr("Save the chart"), tr("%1 cannot be written: choose another folder.").arg(path));
    });
    dialog->open();
}

void MainWindow::refreshProgress() {
    m_overview->displayBanner(*m_dashboard);
    m_keyspace->displayBanner(*m_dashboard);
}

void MainWindow::displayDemo(const std::optional<DemoState>& state) {
    m_demoBar->setVisible(state.has_value());
    if (state)
        m_demoBar->display(*state, *m_dashboard);
}

void MainWindow::paintEvent(QPaintEvent* /*event*/) {
    qCDebug(logTidemark) << "painted" << (m_dashboard->picture() != nullptr ? "figures" : "the frame");
}

void MainWindow::changeEvent(QEvent* event) {
    // The charts' brushes hold the theme's colours.
    if (event->type() == QEvent::PaletteChange)
        QTimer::singleShot(0, this, &MainWindow::refresh);
    QWidget::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    WindowSettings().setGeometry(saveGeometry());
    QWidget::closeEvent(event);
}

} // namespace tidemark
