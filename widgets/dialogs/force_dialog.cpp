#include "widgets/dialogs/force_dialog.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "core/verdict/policy.h"

#include <QComboBox>
#include <QTreeWidget>

#include <ranges>

namespace tidemark {

ForceDialog::ForceDialog(QWidget* parent, Requests& requests, std::shared_ptr<const Picture> picture,
                         const std::optional<Order>& order)
    : Dialog(parent, tr("Purge without waiting"), tr("Purge"), "danger"), m_picture(std::move(picture)) {
    m_warning->setObjectName("forceWarning");
    body()->addWidget(
        heading(order ? tr("Purge without waiting for the quiet period?") : tr("Which version is deployed?")));
    if (!order)
        askWhichIsDeployed();
    body()->addWidget(m_warning);
    body()->addWidget(m_list, 1);
    body()->addWidget(m_spared);
    display(order.value_or(Order{.kind = Order::Kind::Force}));
    if (!order)
        say(m_warning, tr("Choose it, and the other generations are listed here to purge."), "muted");
    resize(980, 420);
    connect(this, &QDialog::accepted, &requests, [this, &requests] { emit requests.purge(m_order); });
}

void ForceDialog::askWhichIsDeployed() {
    auto* choice = new QComboBox;
    choice->setAccessibleName(tr("The deployed version"));
    choice->setPlaceholderText(tr("Choose…"));
    for (const Generation& generation : m_picture->generations)
        choice->addItem(generation.name);
    if (m_picture->memory.refusing)
        choice->addItem(tr("A newer one, which has not been able to store any key"));
    body()->addWidget(choice);
    choice->setFocus();
    connect(choice, &QComboBox::currentIndexChanged, this, [this](int chosen) {
        Order order{.kind = Order::Kind::AllBut};
        if (chosen < std::ssize(m_picture->generations))
            order.names = {m_picture->generations[chosen].id.fullName()};
        display(order);
    });
}

void ForceDialog::display(const Order& order) {
    const Plan plan = planPurge(*m_picture, order);
    m_order = order;
    m_order.only = plan.ids();
    m_list->clear();
    std::vector<Bytes> inUse;
    bool unseen = false;
    for (const auto& generation : plan.doomed | std::views::reverse) {
        const Verdict& verdict = generation.verdict;
        auto* item = new QTreeWidgetItem(m_list, planRow(generation));
        for (int column = 0; column < item->columnCount(); ++column)
            item->setToolTip(column, plainToolTip(item->text(column)));
        unseen = unseen || verdict.state == State::Unsure;
        if (verdict.isInUse()) {
            inUse.push_back(generation.id.version);
            item->setForeground(4, theme().danger);
        }
    }
    if (plan.refusal)
        say(m_warning, *plan.refusal, "critical");
    else if (plan.doomed.empty())
        say(m_warning, tr("That leaves nothing to remove."), "muted");
    else if (!inUse.empty() && order.kind == Order::Kind::Force)
        say(m_warning,
            tr("Still in use: %1. Whatever reads those keys will get cache misses. Kept keys stay.")
                .arg(versionListText(inUse)),
            "critical");
    else if (order.kind == Order::Kind::AllBut)
        say(m_warning, tr("Each is checked first, and stays if it shows any sign of being the one in use."), "");
    else
        say(m_warning,
            unseen ? tr("Tidemark cannot tell whether these keys are in use. Kept keys stay.")
                   : tr("No sampled key is in use, and the others will not be checked. Kept keys stay."),
            unseen ? "warning" : "");

    QStringList staying;
    for (const Spared& spared : plan.spared | std::views::take(4))
        staying << tr("%1 stays: %2.").arg(spared.name, spared.reason.section("; add --current", 0, 0));
    if (plan.spared.size() > 4)
        staying << tr("So do %1 more.").arg(plan.spared.size() - 4);
    if (plan.unansweredKeys >= 1)
        staying << tr("Left, with no TTL: %1.").arg(keysText(plan.unansweredKeys));
    say(m_spared, order.kind == Order::Kind::Force && order.names.empty() ? QString() : staying.join(' '), "muted");
    const auto bytes = plan.bytes();
    confirmButton()->setEnabled(!plan.doomed.empty());
    confirmButton()->setText(plan.doomed.empty() ? tr("Purge")
                                                 : namingTheServer(tr("Purge %1").arg(keysText(plan.keys()))) +
                                                       (bytes ? " · " + sizeText(plan.heldBytes()) : QString()));
}

} // namespace tidemark
