#pragma once

#include "widgets/demo_bar.h"
#include "widgets/eviction/eviction_page.h"
#include "widgets/findings_page.h"
#include "widgets/footer.h"
#include "widgets/keyspace/keyspace_page.h"
#include "widgets/main_menu.h"
#include "widgets/nodes_page.h"
#include "widgets/overview/overview_page.h"
#include "widgets/purges_page.h"
#include "widgets/sizing/sizing_page.h"
#include "widgets/start/start_page.h"
#include "widgets/top_bar.h"
#include "widgets/tray.h"

#include <QStackedWidget>

namespace tidemark {

/// The window. It shows a dashboard and emits requests, and knows nothing of servers.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    MainWindow();

    Requests& requests() { return m_requests; }

    /// Follows this dashboard until the next call; with none, offers the start page.
    void attach(const Dashboard* dashboard);
    void refresh();
    void refreshProgress();
    void displayDemo(const std::optional<DemoState>& state);
    void displayPlan(const Plan& plan);
    void displayLimitChange(const LimitChange& change) { m_sizing->displayOutcome(change); }
    /// Every saved connection, as it is watched off screen.
    void displayServers(std::vector<ServerRow> rows);
    void announce(const QString& server, const Happening& happening) { m_tray->announce(server, happening); }
    [[nodiscard]] StartPage& startPage() const { return *m_start; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    enum Tab : std::uint8_t { Overview, Keyspace, Sizing, Eviction, Findings, Purges, Nodes, Servers };

    QMenu* makeSwitcher();
    void connectDialogs();
    /// Opens the review, with this order to follow it, if the layout has yet to be accepted.
    bool mayDeleteIn(int database, const Order& order = {});
    void openReview(const Order& order);
    void chooseServer(bool choosing);
    void turnToTheNews();
    void refreshServers();
    void openForceDialog(const std::optional<Order>& order);
    QWidget* displayPage(int tab);
    void focusPage();
    void saveChart();

    Requests m_requests;
    const Dashboard m_nothing;
    const Dashboard* m_dashboard = &m_nothing;
    bool m_isChoosing = false; ///< another server, while still connected to this one
    bool m_hasTurned = false;  ///< to the first page that is worth seeing
    std::vector<ServerRow> m_saved;
    std::optional<Severity> m_elsewhere; ///< the worst of the servers that are not on screen
    TopBar* m_topBar;
    MainMenu* m_menu;
    DemoBar* m_demoBar = new DemoBar(m_requests);
    StartPage* m_start = new StartPage(m_requests);
    OverviewPage* m_overview = new OverviewPage(m_requests);
    KeyspacePage* m_keyspace = new KeyspacePage(m_requests);
    SizingPage* m_sizing = new SizingPage(m_requests);
    PurgesPage* m_purges = new PurgesPage;
    EvictionPage* m_eviction = new EvictionPage;
    FindingsPage* m_findings = new FindingsPage(m_requests);
    ServersPage* m_servers = new ServersPage(m_requests);
    Tray* m_tray = new Tray(this);
    NodesPage* m_nodes = new NodesPage;
    QStackedWidget* m_pages = new QStackedWidget;
    Footer* m_footer = new Footer;
};

} // namespace tidemark
