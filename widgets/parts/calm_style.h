#pragma once

#include <QProxyStyle>

namespace tidemark {

/// Fusion, with shortcut letters underlined only in menus and while Alt is held, and check boxes that show in the dark.
class CalmStyle : public QProxyStyle {
public:
    CalmStyle();

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool m_altHeld = false;
};

} // namespace tidemark
