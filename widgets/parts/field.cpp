#include "widgets/parts/field.h"

#include "core/base/format.h"

namespace tidemark {

Field::Field(const QString& caption, const QString& hint) : m_hint(hint) {
    QLabel* label = plainLabel(caption);
    label->setBuddy(m_edit);
    m_edit->setAccessibleName(QString(caption).remove('&'));
    m_edit->setAccessibleDescription(hint);
    m_note->setFont(scaledFont(0.9));
    QBoxLayout* layout = column(3);
    layout->addWidget(label);
    layout->addWidget(m_edit);
    layout->addWidget(m_note);
    layout->addStretch();
    setLayout(layout);
    showHint();
    connect(m_edit, &QLineEdit::textEdited, this, &Field::edited);
}

QString sizeEcho(std::int64_t bytes) {
    return Field::tr("%1 = %2 bytes").arg(sizeText(static_cast<double>(bytes)), countText(static_cast<double>(bytes)));
}

} // namespace tidemark
