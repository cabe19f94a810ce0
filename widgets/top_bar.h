#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

#include <QTabBar>

namespace tidemark {

/// The connection with its switcher, the pages' tabs, and the layout.
class TopBar : public QFrame {
    Q_OBJECT

public:
    TopBar(Requests& requests, QMenu* menu, const QStringList& pages);

    /// With no connection, the dashboard has no name.
    void display(const Dashboard& dashboard);
    void showTab(int tab, bool shown);
    [[nodiscard]] QTabBar* tabs() const { return m_tabs; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QPushButton* m_connection = button({}, "menu");
    QTabBar* m_tabs = new QTabBar;
    QWidget* m_rules = nullptr;
    QLabel* m_layoutCaption = plainLabel(tr("Layout"), "muted");
    QPushButton* m_layout = button({});
    QColor m_light;
    QColor m_colour = Qt::transparent;
};

} // namespace tidemark
