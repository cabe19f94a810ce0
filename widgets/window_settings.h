#pragma once

#include "widgets/look/theme.h"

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

private:
    QSettings m_settings{QSettings::IniFormat, QSettings::UserScope, "tidemark", "window"};
};

} // namespace tidemark
