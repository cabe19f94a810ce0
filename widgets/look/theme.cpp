#include "widgets/look/theme.h"

#include "core/settings/saved_connection.h"
#include "widgets/look/style_sheet.h"

#include <QApplication>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QToolTip>

namespace tidemark {
namespace {

Theme lightTheme() {
    return {.dark = false,
            .page = 0xf3f5f9,
            .card = 0xffffff,
            .line = 0xdfe3ea,
            .well = 0xeceff4,
            .text = 0x1a2130,
            .muted = 0x5f6a7d,
            .accent = 0x2563eb,
            .good = 0x15803d,
            .warning = 0xa85a00,
            .danger = 0xcf222e,
            .dangerFill = 0xcf222e};
}

Theme darkTheme() {
    return {.dark = true,
            .page = 0x12161d,
            .card = 0x1b212b,
            .line = 0x313a49,
            .well = 0x29313e,
            .text = 0xe7ebf2,
            .muted = 0x9aa5b7,
            .accent = 0x6ea2ff,
            .good = 0x4cc783,
            .warning = 0xf0b04e,
            .danger = 0xff7079,
            .dangerFill = 0xd42f3b};
}

/// Fusion, with shortcut letters underlined only in menus and while Alt is held.
class CalmStyle : public QProxyStyle {
public:
    CalmStyle() : QProxyStyle("Fusion") { qApp->installEventFilter(this); }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_UnderlineShortcut)
            return m_altHeld || QApplication::activePopupWidget() != nullptr ? 1 : 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
        if (key && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt && QApplication::activeWindow() != nullptr) {
            m_altHeld = event->type() == QEvent::KeyPress;
            QApplication::activeWindow()->update();
        }
        return QProxyStyle::eventFilter(watched, event);
    }

private:
    bool m_altHeld = false;
};

Theme& current() {
    static Theme chosen = lightTheme();
    return chosen;
}

QPalette paletteOf(const Theme& t) {
    QPalette palette(t.card, t.page);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, t.text);
        palette.setColor(QPalette::Disabled, role, t.tint(t.muted, 0.6));
    }
    palette.setColor(QPalette::Base, t.card);
    palette.setColor(QPalette::AlternateBase, t.well);
    palette.setColor(QPalette::ToolTipBase, t.card);
    palette.setColor(QPalette::PlaceholderText, t.tint(t.muted, 0.75));
    palette.setColor(QPalette::Highlight, t.tint(t.accent, 0.25));
    palette.setColor(QPalette::HighlightedText, t.text);
    palette.setColor(QPalette::Link, t.accent);
    return palette;
}

} // namespace

QColor Theme::connectionColour(const QString& name) {
    const QList<QColor> colours{0xd42f3b, 0xe08a00, 0x1f9d55, 0x2563eb, 0x8b5cf6};
    return colours.value(connectionColours().indexOf(name), Qt::transparent);
}

QColor Theme::of(Severity severity) const {
    return std::array{good, accent, warning, danger}.at(static_cast<std::size_t>(severity));
}

QColor Theme::of(State state) const {
    const QColor violet = dark ? 0xb99cff : 0x7040d0;
    return std::array{good, accent, violet, warning, muted}.at(static_cast<std::size_t>(state));
}

QColor Theme::tint(const QColor& colour, double strength) const {
    const auto mix = [&](int over, int under) { return static_cast<int>(over * strength + under * (1 - strength)); };
    return {mix(colour.red(), card.red()), mix(colour.green(), card.green()), mix(colour.blue(), card.blue())};
}

QColor Theme::colourOf(const LayerLook& look) const {
    // No red, which belongs to the line, and no grey, which belongs to the dead.
    constexpr std::array<QRgb, 7> colours{0x2fb5a5, 0x9b7bea, 0x5b8ff5, 0xe8a93c, 0x63b85a, 0xd97bbd, 0x45b0dd};
    switch (look.fill) {
    case LayerLook::Fill::Coloured:
        return QColor(colours.at(look.id % colours.size())).darker(dark ? 112 : 100);
    case LayerLook::Fill::Dead:
        return tint(muted, look.id % 2 == 0 ? 0.62 : 0.45);
    case LayerLook::Fill::OlderDead:
    case LayerLook::Fill::Older:
        return tint(muted, 0.8);
    case LayerLook::Fill::Rest:
        break;
    }
    return tint(muted, 0.25);
}

QBrush Theme::brushOf(const LayerLook& look, double pixelRatio) const {
    const QColor colour = colourOf(look);
    if (look.fill != LayerLook::Fill::Dead && look.fill != LayerLook::Fill::OlderDead)
        return colour;
    const int side = qRound(8 * pixelRatio);
    const QString name = QString("hatch %1 %2").arg(colour.name()).arg(side);
    QPixmap tile;
    if (!QPixmapCache::find(name, &tile)) {
        tile = QPixmap(side, side);
        tile.fill(colour);
        QPainter painter(&tile);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(tint(colour, 0.4), 1.3 * pixelRatio));
        const int lean = look.id % 2 == 0 ? side : 0;
        for (const int shift : {-side, 0, side})
            painter.drawLine(shift + lean, 0, shift + side - lean, side);
        painter.end();
        tile.setDevicePixelRatio(pixelRatio);
        QPixmapCache::insert(name, tile);
    }
    return tile;
}

const Theme& theme() {
    return current();
}

void applyTheme(Theme::Mode mode) {
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().window().color().lightness() < 128;
        QApplication::setStyle(new CalmStyle);
        if (QFontDatabase::hasFamily("Inter"))
            QApplication::setFont(QFont("Inter", std::max(10, QApplication::font().pointSize())));
        return dark;
    }();
    current() = mode == Theme::Mode::Dark || (mode == Theme::Mode::System && systemIsDark) ? darkTheme() : lightTheme();
    QApplication::setPalette(paletteOf(theme()));
    QToolTip::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(styleSheetOf(theme()));
}

QFont scaledFont(double factor, QFont::Weight weight) {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setWeight(weight);
    return font;
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF() * 0.95);
    return font;
}

QIcon applicationIcon(const QColor& water) {
    QPixmap pixmap(128, 128);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath tank;
    tank.addRoundedRect(QRectF(6, 6, 116, 116), 26, 26);
    painter.fillPath(tank, QColor(0x1b, 0x25, 0x3a));
    QPainterPath wave(QPointF(0, 76));
    wave.cubicTo(44, 46, 78, 96, 128, 58);
    wave.lineTo(128, 128);
    wave.lineTo(0, 128);
    painter.fillPath(wave.intersected(tank), water);
    painter.fillRect(QRectF(6, 34, 116, 8), QColor(0xff, 0x4d, 0x5a));
    painter.end();
    return pixmap;
}

} // namespace tidemark
