#include "widgets/parts/calm_style.h"

#include "widgets/parts/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace tidemark {

CalmStyle::CalmStyle() : QProxyStyle("Fusion") {
    qApp->installEventFilter(this);
}

int CalmStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    if (hint == SH_UnderlineShortcut)
        return m_altHeld || QApplication::activePopupWidget() != nullptr ? 1 : 0;
    return QProxyStyle::styleHint(hint, option, widget, result);
}

void CalmStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox)
        return;
    painter->save();
    painter->setPen(option->state.testFlag(State_HasFocus) ? theme().accent : theme().muted);
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
    painter->restore();
}

bool CalmStyle::eventFilter(QObject* watched, QEvent* event) {
    const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    if (key && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt && QApplication::activeWindow() != nullptr) {
        m_altHeld = event->type() == QEvent::KeyPress;
        QApplication::activeWindow()->update();
    } else if (event->type() == QEvent::WindowDeactivate) { // after Alt+Tab, another window gets the release
        m_altHeld = false;
    }
    return QProxyStyle::eventFilter(watched, event);
}

} // namespace tidemark
