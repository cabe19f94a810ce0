#pragma once

#include "widgets/dialogs/dialog.h"
#include "widgets/parts/field.h"
#include "widgets/requests.h"

#include <QCheckBox>
#include <QTimer>

namespace tidemark {

/// Asks how long keys must have gone unused, shows the plan from a check of every key, and confirms the sweep.
class SweepDialog : public Dialog {
    Q_OBJECT

public:
    SweepDialog(QWidget* parent, Requests& requests, Order order, bool mayDelete);
    void displayPlan(const Plan& plan);

private:
    void ask();

    Requests& m_requests;
    Order m_order;
    bool m_mayDelete;
    QTimer m_pause; ///< in typing
    Field* m_duration = new Field(tr("&Unused for at least"), tr("An hour or more, such as 12 h or 30 days."));
    QTreeWidget* m_list;
    QLabel* m_status = paragraph();
    QLabel* m_question = paragraph({}, "warning");
    QCheckBox* m_isCache = new QCheckBox(tr("&Yes, they are only a cache. If they are deleted, nothing is lost."));
};

} // namespace tidemark
