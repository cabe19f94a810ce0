#include "widgets/main_window.h"

#include "core/health/hand_over.h"
#include "core/health/wording.h"
#include "core/job/wait.h"
#include "core/log.h"
#include "core/text/format.h"
#include "widgets/dialogs/force_dialog.h"
#include "widgets/dialogs/layout_dialog.h"
#include "widgets/dialogs/rules_dialog.h"
#include "widgets/window_settings.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDateTime>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QShortcut>

namespace tidemark {

MainWindow::MainWindow()
    : m_topBar(new TopBar(
          m_requests, makeMenu(),
          {tr("Overview"), tr("Sizing"), tr("TTL and eviction"), tr("Findings"), tr("Purges"), tr("Nodes")})) {
    setWindowIcon(applicationIcon());
    for (QWidget* page :
         std::initializer_list<QWidget*>{m_start, m_overview, m_sizing, m_eviction, m_findings, m_purges, m_nodes})
        m_pages->addWidget(page);
    QBoxLayout* footer = row(16, {16, 6, 16, 7});
    footer->addWidget(m_server, 1);
    footer->addWidget(m_freshness);
    QBoxLayout* layout = column(0);
    layout->addWidget(m_topBar);
    layout->addWidget(m_demoBar);
    layout->addWidget(m_pages, 1);
    layout->addLayout(footer);
    setLayout(layout);
    setMinimumSize(960, 600);
    if (!restoreGeometry(WindowSettings().geometry()))
        resize(1280, 800);

    QTabBar* tabs = m_topBar->tabs();
    connect(tabs, &QTabBar::currentChanged, this, &MainWindow::refresh);
    for (int tab = 0; tab < tabs->count(); ++tab)
        new QShortcut(QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this, [tabs, tab] {
            if (tabs->isTabVisible(tab))
                tabs->setCurrentIndex(tab);
        });
    connect(&m_requests, &Requests::openSizing, tabs, [tabs] { tabs->setCurrentIndex(Sizing); });
    connect(&m_requests, &Requests::openFindings, tabs, [tabs] { tabs->setCurrentIndex(Findings); });
    connect(m_eviction, &EvictionPage::rangeChanged, this, &MainWindow::refresh);
    connectDialogs();
    displayDemo(std::nullopt);
    attach(nullptr);
}

QMenu* MainWindow::makeMenu() {
    auto* menu = new QMenu(this);
    addAction(menu->addAction(tr("&Connect to another server…"), QKeySequence::Open, &m_requests, &Requests::leave));
    menu->addAction(tr("Start the &demo"), &m_requests, &Requests::startDemo);
    menu->addSeparator();
    addAction(menu->addAction(tr("&Layout…"), QKeySequence("Ctrl+L"), &m_requests, &Requests::openLayoutEditor));
    addAction(menu->addAction(tr("Limit and &rules…"), QKeySequence("Ctrl+,"), &m_requests, &Requests::openRules));
    addAction(menu->addAction(tr("Copy a &summary as Markdown"), QKeySequence("Ctrl+Shift+C"), this, [this] {
        if (const Picture* picture = m_dashboard->picture())
            QApplication::clipboard()->setText(markdownOf(m_dashboard->name, *picture, m_dashboard->findings));
    }));
    addAction(menu->addAction(tr("Save the c&hart…"), QKeySequence::Save, this, [this] {
        if (m_dashboard->picture() != nullptr)
            saveChart();
    }));
    QMenu* themes = menu->addMenu(tr("&Theme"));
    auto* group = new QActionGroup(themes);
    for (const auto& [caption, mode] : {std::pair{tr("As the &system"), Theme::Mode::System},
                                        {tr("&Light"), Theme::Mode::Light},
                                        {tr("&Dark"), Theme::Mode::Dark}}) {
        QAction* action = themes->addAction(caption, this, [this, chosen = mode] {
            WindowSettings().setThemeMode(chosen);
            applyTheme(chosen);
            refresh();
        });
        action->setCheckable(true);
        action->setChecked(mode == WindowSettings().themeMode());
        group->addAction(action);
    }
    menu->addSeparator();
    addAction(menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close));
    return menu;
}

void MainWindow::connectDialogs() {
    connect(&m_requests, &Requests::openLayoutEditor, this, [this] {
        if (m_dashboard != &m_nothing)
            (new LayoutDialog(this, m_requests, *m_dashboard))->open();
    });
    connect(&m_requests, &Requests::openRules, this, [this] {
        if (m_dashboard != &m_nothing)
            (new RulesDialog(this, m_requests, m_dashboard->rules))->open();
    });
    connect(&m_requests, &Requests::confirmForce, this,
            [this](const Bytes& version) { openForceDialog(Order{Order::Kind::Force, {version}}); });
    connect(&m_requests, &Requests::confirmAllBut, this,
            [this](const Bytes& version) { openForceDialog(Order{Order::Kind::AllBut, {version}}); });
    connect(&m_requests, &Requests::askWhichIsDeployed, this, [this] { openForceDialog(std::nullopt); });
}

void MainWindow::openForceDialog(const std::optional<Order>& order) {
    if (!m_dashboard->canChangeServer())
        return;
    if (m_dashboard->rules.accepted)
        (new ForceDialog(this, m_requests, m_dashboard->snapshot.picture, order))->open();
    else
        emit m_requests.openLayoutEditor();
}

void MainWindow::attach(const Dashboard* dashboard) {
    // What they were about to do was meant for the previous connection.
    for (QDialog* dialog : findChildren<QDialog*>())
        dialog->reject();
    m_dashboard = dashboard != nullptr ? dashboard : &m_nothing;
    m_overview->display(*m_dashboard);
    m_sizing->reset();
    m_topBar->tabs()->setCurrentIndex(Overview);
    m_topBar->tabs()->setTabText(Overview, dashboard != nullptr ? tr("Overview") : tr("Start"));
    for (const Tab tab : {Eviction, Findings, Purges})
        m_topBar->showTab(tab, dashboard != nullptr);
    m_tray->reset();
    setWindowTitle(dashboard != nullptr ? tr("%1 – Tidemark").arg(dashboard->name) : "Tidemark");
    refresh();
    // Focus must not land on a button that deletes.
    m_pages->currentWidget()->setFocus();
}

void MainWindow::refresh() {
    m_topBar->display(*m_dashboard);
    refreshFooter();
    const Picture* picture = m_dashboard->picture();
    if (const bool cluster = picture != nullptr && picture->seen.server.isCluster;
        cluster != m_topBar->tabs()->isTabVisible(Nodes))
        m_topBar->showTab(Nodes, cluster);
    m_pages->setCurrentWidget(displayPage(m_topBar->tabs()->currentIndex()));
    m_tray->display(*m_dashboard);
}

QWidget* MainWindow::displayPage(int tab) {
    const Picture* picture = m_dashboard->picture();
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
    if (tab == Eviction) {
        m_eviction->display(*m_dashboard);
        return m_eviction;
    }
    if (tab == Findings) {
        m_findings->display(m_dashboard->findings.empty() ? std::vector{headlineOf(*picture, {})}
                                                          : m_dashboard->findings);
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
            return;
        auto* box =
            new QMessageBox(QMessageBox::Warning, tr("Save the chart"),
                            tr("%1 cannot be written: choose another folder.").arg(path), QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
    dialog->open();
}

void MainWindow::refreshProgress() {
    m_overview->displayBanner(*m_dashboard);
}

void MainWindow::refreshFooter() {
    const Picture* picture = m_dashboard->picture();
    QStringList facts;
    if (picture != nullptr)
        facts << serverText(*picture) << tr("quiet period %1").arg(durationText(m_dashboard->rules.quietSeconds));
    if (m_dashboard->readOnly)
        facts << tr("read-only");
    const bool notice = !m_dashboard->notice.isEmpty();
    m_server->setText(notice ? m_dashboard->notice : facts.join(" · "));
    restyle(m_server, "tone", notice ? "warning" : "muted");
    if (picture == nullptr)
        say(m_freshness, "Tidemark " TIDEMARK_VERSION, "muted");
    else if (m_dashboard->stale)
        say(m_freshness,
            tr("stale: last updated %1").arg(agoText(std::max(2.0, unixNow() - m_dashboard->snapshot.unixTime))),
            "warning");
    else
        say(m_freshness, tr("live"), "muted");
}

void MainWindow::displayDemo(const std::optional<DemoState>& state) {
    m_demoBar->setVisible(state.has_value());
    if (state)
        m_demoBar->display(*state, *m_dashboard);
}

void MainWindow::paintEvent(QPaintEvent* /*event*/) {
    qCDebug(logTidemark) << "painted" << (m_dashboard->picture() != nullptr ? "figures" : "the frame");
}

void MainWindow::closeEvent(QCloseEvent* event) {
    WindowSettings().setGeometry(saveGeometry());
    QWidget::closeEvent(event);
}

} // namespace tidemark
