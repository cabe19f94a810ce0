#pragma once

#include "core/monitor/alarm.h"
#include "widgets/dashboard.h"

#include <QSystemTrayIcon>

namespace tidemark {

/// The tray icon, which has a badge for the verdict, and the desktop notifications.
class Tray : public QSystemTrayIcon {
    Q_OBJECT

public:
    explicit Tray(QWidget* window);

    void display(const Dashboard& dashboard);
    /// For a new connection.
    void reset() { m_alarm = {}; }

signals:
    void alerted(const QString& title);

private:
    QPixmap m_plain; ///< made once, because Qt's cache would keep a copy each time
    Alarm m_alarm;
    QRgb m_colour = 0;
};

} // namespace tidemark
