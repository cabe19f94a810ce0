#pragma once

#include "widgets/parts/theme.h"

#include <QSettings>

namespace tidemark {

/// What the window remembers about itself.
class WindowSettings {
public:
    [[nodiscard]] Theme::Mode themeMode() const {
        return static_cast<Theme::Mode>(
            std::clamp(m_settings.value("theme").toInt(), 0, static_cast<int>(Theme::Mode::Dark)));
    }
    void setThemeMode(Theme::Mode mode) { m_settings.setValue("theme", static_cast<int>(mode)); }

    [[nodiscard]] QByteArray geometry() const { return m_settings.value("geometry").toByteArray(); }
    void setGeometry(const QByteArray& geometry) { m_settings.setValue("geometry", geometry); }

    /// How far back the chart of that name looks.
    [[nodiscard]] int rangeSeconds(const QString& chart) const { return m_settings.value(chart).toInt(); }
    void setRangeSeconds(const QString& chart, int seconds) { m_settings.setValue(chart, seconds); }
    /// A saved connection's name, or a URL with no login.
    [[nodiscard]] QString lastTarget() const { return m_settings.value("lastTarget").toString(); }
    void setLastTarget(const QString& target) { m_settings.setValue("lastTarget", target); }

private:
    QSettings m_settings{QSettings::IniFormat, QSettings::UserScope, "tidemark", "window"};
};

} // namespace tidemark
