#pragma once

#include "core/health/alarm.h"
#include "widgets/dashboard.h"

#include <QSystemTrayIcon>

namespace tidemark {

/// The tray icon, which has the colour of the verdict, and the desktop notifications.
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
    Alarm m_alarm;
    QColor m_colour;
};

} // namespace tidemark
