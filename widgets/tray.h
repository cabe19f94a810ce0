#pragma once

#include "core/monitor/dashboard.h"

#include <QSystemTrayIcon>

namespace tidemark {

/// The tray icon, which has a badge for the verdict, and the desktop notifications.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit Tray(QWidget* window);

    void display(const Dashboard& dashboard);
    void announce(const QString& name, const Finding& finding);

private:
    QPixmap m_plain; ///< made once, because Qt's cache would keep a copy each time
    QRgb m_colour = 0;
};

} // namespace tidemark
