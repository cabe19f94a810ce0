#include "widgets/parts/tile.h"

namespace tidemark {

Tile::Tile(const QString& name, std::initializer_list<QWidget*> beside) {
    setProperty("role", "card");
    setAccessibleName(name);
    QBoxLayout* middle = row(12);
    middle->addWidget(m_value);
    middle->addStretch();
    for (QWidget* widget : beside)
        middle->addWidget(widget, widget->sizePolicy().horizontalPolicy() == QSizePolicy::Expanding ? 10 : 0);
    QBoxLayout* layout = column(0, {15, 8, 15, 8});
    layout->addWidget(plainLabel(name, "muted", scaledFont(0.92)));
    layout->addLayout(middle);
    layout->addWidget(m_note);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void Tile::display(const QString& value, const QString& note, const char* tone) {
    say(m_value, value, value == unknown ? "muted" : tone);
    m_note->setText(note);
    setAccessibleDescription(value + ", " + note);
}

} // namespace tidemark
