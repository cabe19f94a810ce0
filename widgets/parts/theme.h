#pragma once

#include "core/health/findings.h"
#include "core/history/stack.h"

#include <QBrush>
#include <QColor>
#include <QFont>

namespace tidemark {

/// Colours, named by meaning. Widgets read them when they paint, so a change of theme needs only a repaint.
struct Theme {
    enum class Mode { System, Light, Dark };

    bool dark = false;
    QColor page, card, line, well, text, muted, accent, good, violet, warning, danger, dangerFill;

    /// By its name in a saved connection; transparent for none.
    static QColor connectionColour(const QString& name);

    [[nodiscard]] QColor of(Severity severity) const;
    [[nodiscard]] QColor of(State state) const;
    [[nodiscard]] QColor of(Age age) const;
    /// A faint background in the colour.
    [[nodiscard]] QColor tint(const QColor& colour, double strength = 0.12) const;
    [[nodiscard]] QColor colourOf(const LayerLook& look) const;
    /// Dead layers are hatched as well as grey.
    [[nodiscard]] QBrush brushOf(const LayerLook& look, double pixelRatio) const;
};

struct ConnectionColour {
    QString name; ///< as it is saved
    QString caption;
    QColor colour;
};
std::vector<ConnectionColour> connectionColours();

const Theme& theme();
/// Under Mode::System it goes on following the desktop, where Qt reports changes.
void applyTheme(Theme::Mode mode);

/// The application's font at another size.
QFont scaledFont(double factor, QFont::Weight weight = QFont::Normal);
QFont codeFont();

} // namespace tidemark
