#pragma once

#include "widgets/parts/parts.h"

#include <QLineEdit>

namespace tidemark {

/// A labelled box for a figure, with a line below that shows the value as it was understood, or what is wrong with it.
class Field : public QWidget {
    Q_OBJECT

public:
    /// `caption` may mark a shortcut with &.
    explicit Field(const QString& caption, const QString& hint = {});

    [[nodiscard]] QLineEdit* edit() const { return m_edit; }
    [[nodiscard]] bool isBlank() const { return m_edit->text().trimmed().isEmpty(); }
    void showHint() { say(m_note, m_hint, "muted"); }

    /// The parsed value, if it is good. `echo` puts it in words.
    template <typename Parse, typename Echo>
    auto read(const Parse& parse, const Echo& echo) {
        const auto value = parse(m_edit->text());
        if (value)
            say(m_note, echo(*value), "muted");
        else if (isBlank())
            showHint();
        else
            say(m_note, value.error(), "critical");
        return value ? std::optional(*value) : std::nullopt;
    }

    template <typename Parse>
    auto read(const Parse& parse) {
        return read(parse, [this](const auto&) { return m_hint; });
    }

signals:
    void edited();

private:
    QLineEdit* m_edit = new QLineEdit;
    QLabel* m_note = paragraph();
    QString m_hint;
};

/// "512 MB = 536,870,912 bytes"
QString sizeEcho(std::int64_t bytes);

} // namespace tidemark
