#include "widgets/dialogs/sweep_dialog.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "widgets/dialogs/ttl_question.h"

#include <QTreeWidget>

#include <ranges>

namespace tidemark {

SweepDialog::SweepDialog(QWidget* parent, Requests& requests, Order order, bool mayDelete)
    : Dialog(parent, tr("Sweep"), tr("Sweep"), "danger"), m_requests(requests), m_order(std::move(order)),
      m_mayDelete(mayDelete), m_list(listView(sweepHeadings(), tr("Keys to remove"))) {
    constexpr int pauseMillis = 400;
    m_status->setObjectName("sweepStatus");
    m_isCache->setObjectName("isCache");
    m_duration->edit()->setText(m_order.sweep.unusedFor == Sweep::shortest ? "1 h"
                                                                           : durationText(m_order.sweep.unusedFor));
    m_duration->edit()->setFixedWidth(160);
    auto* title = new ElidedLabel("", scaledFont(1.08, QFont::DemiBold));
    title->setText(tr("Sweep the unused keys of %1 in database %2?")
                       .arg(printable(m_order.sweep.glob), QString::number(m_order.database.value_or(0))));
    body()->addWidget(title);
    body()->addWidget(m_duration);
    body()->addWidget(m_list, 1);
    body()->addWidget(m_status);
    body()->addWidget(m_question);
    body()->addWidget(m_isCache);
    m_question->hide();
    m_isCache->hide();
    resize(860, 440);
    m_pause.setSingleShot(true);
    m_pause.setInterval(pauseMillis);
    m_pause.callOnTimeout(this, &SweepDialog::ask);
    connect(m_duration, &Field::edited, this, [this] {
        confirmButton()->setEnabled(false);
        m_pause.start();
    });
    connect(m_isCache, &QCheckBox::toggled, this, &SweepDialog::ask);
    connect(this, &QDialog::accepted, &requests, [this] { emit m_requests.purge(m_order); });
    ask();
}

void SweepDialog::ask() {
    const auto seconds = m_duration->read(parseUnusedFor);
    confirmButton()->setEnabled(false);
    confirmButton()->setText(tr("Sweep"));
    m_list->clear();
    say(m_status, seconds ? tr("Checking every key…") : QString(), "muted");
    m_order.sweep.unusedFor = seconds.value_or(0);
    m_order.sweep.withoutTtl = m_isCache->isChecked();
    m_order.only.reset();
    m_order.sweep.asOf.reset();
    if (seconds)
        emit m_requests.plan(m_order);
}

void SweepDialog::displayPlan(const Plan& plan) {
    if (m_pause.isActive() || m_order.sweep.unusedFor == 0) // it answers a question that has since been changed
        return;
    if (plan.refusal) {
        say(m_status, *plan.refusal, "critical");
        return;
    }
    m_order.only = plan.ids();
    m_order.sweep.asOf = plan.madeAt;
    constexpr std::size_t mostRows = 2000;
    const std::vector<PatternLoad> patterns = plan.patterns();
    for (const PatternLoad& found : patterns | std::views::take(mostRows))
        new QTreeWidgetItem(m_list, sweepRow(found));
    if (patterns.size() > mostRows)
        new QTreeWidgetItem(m_list, {tr("and %1 more").arg(patterns.size() - mostRows)});
    std::map<Bytes, Portion> waiting;
    for (const Generation& found : plan.heldBack) {
        for (const auto& [traits, portion] : found.measure.portions)
            waiting[traits.type] += {portion.keys, 0, *found.measure.names};
    }
    if (!m_isCache->isChecked()) {
        say(m_question, waiting.empty() ? QString() : ttlQuestionText(waiting), "warning");
        m_isCache->setVisible(!waiting.empty());
    }
    QStringList sentences{plan.doomed.empty() ? tr("As it stands, nothing would go.")
                                              : tr("Each is checked again just before it goes.")};
    for (const Spared& spared : plan.spared | std::views::reverse | std::views::take(3))
        if (spared.state != State::Unsure)
            sentences << tr("Staying: %1, %2.").arg(spared.name, spared.reason);
    if (plan.unansweredKeys >= 1 && waiting.empty())
        sentences << tr("Left, with no TTL: %1.").arg(keysText(plan.unansweredKeys));
    say(m_status, sentences.join(' '), "muted");
    confirmButton()->setEnabled(!plan.doomed.empty() && m_mayDelete);
    if (!plan.doomed.empty())
        confirmButton()->setText(namingTheServer(tr("Delete %1").arg(keysText(plan.keys()))) + " · " +
                                 sizeText(plan.heldBytes()));
}

} // namespace tidemark
