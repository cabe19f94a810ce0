#include "widgets/tray.h"

#include "core/job/wait.h"
#include "widgets/look/theme.h"

#include <QWidget>

namespace tidemark {
namespace {

/// Some desktops read markup in these texts and some do not, so its marks are replaced by look-alikes.
QString withoutMarkup(QString text) {
    return text.replace('<', "‹").replace('>', "›").replace('&', "＆");
}

} // namespace

Tray::Tray(QWidget* window) : QSystemTrayIcon(window) {
    const auto raise = [window] {
        window->setWindowState(window->windowState() & ~Qt::WindowMinimized);
        window->raise();
        window->activateWindow();
    };
    connect(this, &QSystemTrayIcon::activated, window, raise);
    connect(this, &QSystemTrayIcon::messageClicked, window, raise);
}

void Tray::display(const Dashboard& dashboard) {
    const Picture* picture = dashboard.picture();
    if (picture == nullptr) {
        hide();
        return;
    }
    const Finding headline = headlineOf(*picture, dashboard.findings);
    const std::array<QColor, 4> colours{0x2fb56a, 0x2fb56a, 0xf0a02a, 0xf03a47};
    const QColor colour = dashboard.stale ? QColor(Qt::gray) : colours.at(static_cast<std::size_t>(headline.severity));
    if (std::exchange(m_colour, colour) != colour)
        setIcon(applicationIcon(colour));
    if (const QString tip =
            withoutMarkup(dashboard.name + ": " + (dashboard.stale ? tr("These figures are stale.") : headline.title));
        tip != toolTip())
        setToolTip(tip);
    if (!isVisible() && isSystemTrayAvailable())
        show();
    if (const auto alert = m_alarm.update(*picture, dashboard.findings, clockNow())) {
        showMessage(withoutMarkup(dashboard.name), withoutMarkup(alert->message()), Critical);
        emit alerted(alert->title);
    }
}

} // namespace tidemark
