#include "widgets/tray.h"

#include "core/base/wait.h"
#include "widgets/parts/parts.h"

#include <QPainter>
#include <QWidget>

#include <ranges>

namespace tidemark {
namespace {

/// Some desktops read markup in these texts and some do not, so its marks are replaced by look-alikes.
QString withoutMarkup(QString text) {
    return text.replace('<', "‹").replace('>', "›").replace('&', "＆");
}

/// The sign tells the state to those who cannot tell the colours apart.
QIcon badged(QPixmap pixmap, const QColor& colour, const QString& sign) {
    QPainter painter(&pixmap);
    const QRectF badge(44, 44, 82, 82);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 4));
    painter.setBrush(colour);
    painter.drawEllipse(badge);
    QFont font = scaledFont(1, QFont::Black);
    font.setPixelSize(62);
    painter.setFont(font);
    painter.drawText(badge, Qt::AlignCenter, sign);
    painter.end();
    return pixmap;
}

} // namespace

Tray::Tray(QWidget* window) : QSystemTrayIcon(window), m_plain(applicationIcon().pixmap(QSize(128, 128), 1)) {
    const auto raise = [window] {
        window->setWindowState(window->windowState() & ~Qt::WindowMinimized);
        window->raise();
        window->activateWindow();
    };
    connect(this, &QSystemTrayIcon::activated, window, raise);
    connect(this, &QSystemTrayIcon::messageClicked, window, raise);
}

void Tray::display(const std::vector<ServerRow>& servers) {
    if (servers.empty() || !servers.front().severity) {
        hide();
        return;
    }
    const ServerRow& worst = servers.front();
    const std::array<std::pair<QRgb, const char*>, 5> badges{
        {{0x1f9d55, "✓"}, {0x1f9d55, "✓"}, {0xd07800, "!"}, {0xd42f3b, "×"}, {0x6b7280, "?"}}};
    const bool unheard = unixNow() - worst.seenAt > longestStep && worst.severity != Severity::Critical;
    if (const auto [colour, sign] = unheard ? badges.back() : badges.at(static_cast<std::size_t>(*worst.severity));
        std::exchange(m_colour, colour) != colour)
        setIcon(badged(m_plain, colour, sign));
    QStringList lines;
    for (const ServerRow& server : servers | std::views::take(4))
        lines << server.connection.target.label() + ": " + server.state;
    if (const QString tip = withoutMarkup(lines.join('\n')); tip != toolTip())
        setToolTip(tip);
    if (!isVisible() && isSystemTrayAvailable())
        show();
}

void Tray::announce(const QString& name, const Happening& happening) {
    if (happening.startsAlarm() && !happening.isRelapse)
        showMessage(withoutMarkup(name), withoutMarkup(happening.text + ' ' + happening.detail), Critical);
}

} // namespace tidemark
