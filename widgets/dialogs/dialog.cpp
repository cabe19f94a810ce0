#include "widgets/dialogs/dialog.h"

#include "widgets/parts/tab_order.h"

#include <QDialogButtonBox>

namespace tidemark {

Dialog::Dialog(QWidget* parent, const QString& title, const QString& confirmCaption, const char* confirmRole)
    : QDialog(parent), m_confirm(button(confirmCaption, confirmRole)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* cancel = button(tr("Cancel"));
    m_confirm->setObjectName("confirm");
    auto* buttons = new QDialogButtonBox; // orders them as the desktop does
    buttons->addButton(cancel, QDialogButtonBox::RejectRole);
    buttons->addButton(m_confirm, QDialogButtonBox::AcceptRole);
    QBoxLayout* layout = column(12, {20, 16, 20, 16});
    layout->addLayout(m_body, 1);
    layout->addWidget(buttons);
    setLayout(layout);
    // Neither Enter nor Space must be what deletes keys.
    const bool deletes = BytesView(confirmRole) == "danger";
    (deletes ? cancel : m_confirm)->setDefault(true);
    if (deletes)
        cancel->setFocus();
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, &QDialog::accept);
}

QString Dialog::namingTheServer(const QString& caption) const {
    return plainCaption(onServer(caption, parent()->property(serverProperty).toString()));
}

void Dialog::showEvent(QShowEvent* event) {
    tabAsLaidOut(this);
    QDialog::showEvent(event);
}

} // namespace tidemark
