#pragma once

#include "core/monitor/dashboard.h"
#include "core/monitor/happening.h"
#include "widgets/servers_page.h"

#include <QSystemTrayIcon>

namespace tidemark {

/// The tray icon, which has a badge for the worst of the servers, and the desktop notifications.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit Tray(QWidget* window);

    /// Worst first.
    void display(const std::vector<ServerRow>& servers);
    void announce(const QString& name, const Happening& happening);

private:
    QPixmap m_plain; ///< made once, because Qt's cache would keep a copy each time
    QRgb m_colour = 0;
};

} // namespace tidemark
