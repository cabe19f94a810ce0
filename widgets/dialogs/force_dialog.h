#pragma once

#include "core/model/wording.h"
#include "widgets/dialogs/dialog.h"
#include "widgets/requests.h"

namespace tidemark {

/// Confirms a purge that skips the idle check, showing what is still in use. It removes the generations that it
/// lists and no others, whatever has appeared since.
class ForceDialog : public Dialog {
    Q_OBJECT

public:
    /// With no order, it asks which version is deployed and offers all the others.
    ForceDialog(QWidget* parent, Requests& requests, std::shared_ptr<const Picture> picture,
                const std::optional<Order>& order);

private:
    void askWhichIsDeployed();
    void display(const Order& order);

    std::shared_ptr<const Picture> m_picture;
    Order m_order;
    QLabel* m_warning = paragraph();
    QLabel* m_spared = paragraph({}, "muted");
    QTreeWidget* m_list = listView(planHeadings(), tr("Generations to remove"));
};

} // namespace tidemark
