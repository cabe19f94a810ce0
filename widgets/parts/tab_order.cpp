#include "widgets/parts/tab_order.h"

#include <QLayout>
#include <QScrollArea>

namespace tidemark {

void tabAsLaidOut(QWidget* widget) {
    QWidget* previous = nullptr;
    for (QObjectList todo{widget}; !todo.empty();) {
        QObject* next = todo.takeLast();
        if (const auto* layout = qobject_cast<QLayout*>(next))
            for (int i = layout->count() - 1; i >= 0; --i)
                todo << layout->itemAt(i)->layout() << layout->itemAt(i)->widget();
        auto* part = qobject_cast<QWidget*>(next);
        if (part == nullptr)
            continue;
        const auto* area = qobject_cast<QScrollArea*>(part);
        todo << (area != nullptr ? static_cast<QObject*>(area->widget()) : part->layout());
        if (part->focusPolicy() == Qt::NoFocus)
            continue;
        if (previous != nullptr)
            QWidget::setTabOrder(previous, part);
        previous = part;
    }
}

} // namespace tidemark
