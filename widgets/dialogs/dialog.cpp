#include "widgets/dialogs/dialog.h"

namespace tidemark {

Dialog::Dialog(QWidget* parent, const QString& title, const QString& confirmCaption, const char* confirmRole)
    : QDialog(parent), m_confirm(button(confirmCaption, confirmRole)) {
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* cancel = button(tr("Cancel"));
    m_confirm->setObjectName("confirm");
    QBoxLayout* buttons = row();
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_confirm);
    QBoxLayout* layout = column(12, {20, 16, 20, 16});
    layout->addLayout(m_body, 1);
    layout->addLayout(buttons);
    setLayout(layout);
    // Enter must not be what deletes keys.
    (BytesView(confirmRole) == "danger" ? cancel : m_confirm)->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, &QDialog::accept);
}

} // namespace tidemark
