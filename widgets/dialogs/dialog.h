#pragma once

#include "widgets/parts/parts.h"

#include <QDialog>

namespace tidemark {

/// A dialog with Cancel and one confirming button. It is opened with open(), never exec(), and deletes itself.
class Dialog : public QDialog {
    Q_OBJECT

public:
    /// Of the parent: the name of the server on screen, where there are several.
    static constexpr auto serverProperty = "serverName";

protected:
    Dialog(QWidget* parent, const QString& title, const QString& confirmCaption, const char* confirmRole);

    void showEvent(QShowEvent* event) override;

    /// For a button that deletes.
    [[nodiscard]] QString namingTheServer(const QString& caption) const;
    [[nodiscard]] QBoxLayout* body() const { return m_body; }
    [[nodiscard]] QPushButton* confirmButton() const { return m_confirm; }

private:
    QBoxLayout* m_body = column(8);
    QPushButton* m_confirm;
};

} // namespace tidemark
