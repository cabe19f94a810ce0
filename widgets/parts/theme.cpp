#include "widgets/parts/theme.h"

#include "core/base/tr.h"
#include "widgets/parts/calm_style.h"
#include "widgets/parts/style_sheet.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPixmapCache>
#include <QStyleHints>
#include <QToolTip>

#include <utility>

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
            .violet = 0x7040d0,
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
            .violet = 0xb99cff,
            .warning = 0xf0b04e,
            .danger = 0xff7079,
            .dangerFill = 0xd42f3b};
}

Theme& current() {
    static Theme chosen = lightTheme();
    return chosen;
}

bool desktopIsDark() {
    // The palette is the desktop's only until ours is set.
    static const bool paletteWasDark = QApplication::palette().window().color().lightness() < 128;
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    if (const Qt::ColorScheme scheme = QApplication::styleHints()->colorScheme(); scheme != Qt::ColorScheme::Unknown)
        return scheme == Qt::ColorScheme::Dark;
#endif
    return paletteWasDark;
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

std::vector<ConnectionColour> connectionColours() {
    return {{"red", Tr::tr("Red"), 0xd42f3b},
            {"amber", Tr::tr("Amber"), 0xe08a00},
            {"green", Tr::tr("Green"), 0x1f9d55},
            {"blue", Tr::tr("Blue"), 0x2563eb},
            {"violet", Tr::tr("Violet"), 0x8b5cf6}};
}

QColor Theme::connectionColour(const QString& name) {
    const auto all = connectionColours();
    const auto found = std::ranges::find(all, name, &ConnectionColour::name);
    return found == all.end() ? Qt::transparent : found->colour;
}

QColor Theme::of(Severity severity) const {
    return std::array{good, accent, warning, danger}.at(std::to_underlying(severity));
}

QColor Theme::of(State state) const {
    return std::array{good, accent, violet, warning, muted}.at(std::to_underlying(state));
}

QColor Theme::of(Age age) const {
    return std::array{accent,           tint(accent, 0.62), tint(accent, 0.3),
                      tint(muted, 0.3), tint(muted, 0.62),  tint(violet, 0.45),
                      tint(good, 0.3)}
        .at(static_cast<std::size_t>(age));
}

QColor Theme::tint(const QColor& colour, double strength) const {
    const auto mix = [&](int over, int under) { return static_cast<int>(over * strength + under * (1 - strength)); };
    return {mix(colour.red(), card.red()), mix(colour.green(), card.green()), mix(colour.blue(), card.blue())};
}

QColor Theme::colourOf(const LayerLook& look) const {
    // No red, which belongs to the line, and no grey, which belongs to the dead.
    constexpr std::array<QRgb, Stack::colours> colours{0x2fb5a5, 0x9b7bea, 0x5b8ff5, 0xe8a93c,
                                                       0x63b85a, 0xd97bbd, 0x45b0dd};
    switch (look.fill) {
    case LayerLook::Fill::Coloured:
        return QColor(colours.at(look.shade % colours.size())).darker(dark ? 112 : 100);
    case LayerLook::Fill::Dead:
        return tint(muted, look.shade % 2 == 0 ? 0.62 : 0.45);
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
        const int lean = look.shade % 2 == 0 ? side : 0;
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
    static std::optional<Theme::Mode> chosen;
    const bool dark = desktopIsDark();
    if (!std::exchange(chosen, mode)) {
        QApplication::setStyle(new CalmStyle);
        if (QFontDatabase::hasFamily("Inter"))
            QApplication::setFont(QFont("Inter", std::max(10, QApplication::font().pointSize())));
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
        QObject::connect(
            QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp, [] { applyTheme(*chosen); },
            Qt::QueuedConnection);
#endif
    }
    current() = mode == Theme::Mode::Dark || (mode == Theme::Mode::System && dark) ? darkTheme() : lightTheme();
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

} // namespace tidemark
