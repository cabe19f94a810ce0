#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/dialogs/dialog.h"
#include "widgets/requests.h"

#include <QCheckBox>

namespace tidemark {

/// One review of the proposed layouts, with their families, example keys and what would go. It accepts and purges in
/// one step, and removes only the generations that it lists.
class ReviewDialog : public Dialog {
    Q_OBJECT

public:
    ReviewDialog(QWidget* parent, Requests& requests, const Dashboard& dashboard, Order order);

private:
    struct Entry {
        int database = 0;
        Layout layout;
        Plan plain;
        Plan afterYes; ///< to the question on keys with no TTL
        std::vector<Bytes> examples;
        QCheckBox* accept = nullptr;
        QCheckBox* isCache = nullptr; ///< null if there is nothing to ask

        [[nodiscard]] const Plan& plan() const { return isCache != nullptr && isCache->isChecked() ? afterYes : plain; }
    };

    QWidget* makeCard(Entry& entry, const Picture& picture, const QString& evidence, bool namesDatabase) const;
    void refresh();
    void carryOut(Requests& requests) const;

    Order m_order;
    std::vector<Entry> m_entries;
    QLabel* m_problem = paragraph();
};

} // namespace tidemark
