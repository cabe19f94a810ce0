#include "widgets/demo_bar.h"

#include "core/base/format.h"

namespace tidemark {

DemoBar::DemoBar(Requests& requests) {
    setProperty("role", "bar");
    QPushButton* deploy = button(tr("&Deploy"), "link");
    QPushButton* restart = button(tr("Restart"), "link");
    QBoxLayout* layout = row(2, {16, 3, 10, 4});
    layout->addWidget(plainLabel(tr("Demo"), "", scaledFont(1, QFont::DemiBold)));
    layout->addSpacing(8);
    layout->addWidget(m_status, 1);
    for (const auto& [policy, caption] :
         {std::pair{"noeviction", "noeviction"}, {"allkeys-lru", "LRU"}, {"allkeys-lfu", "LFU"}}) {
        QPushButton* choice = m_policies[policy] = button(caption, "choice");
        choice->setObjectName(policy);
        choice->setCheckable(true);
        choice->setToolTip(tr("Set the server's policy to %1").arg(policy));
        connect(choice, &QPushButton::clicked, this,
                [&requests, chosen = Bytes(policy)] { emit requests.switchPolicy(chosen); });
        layout->addWidget(choice);
    }
    for (const auto& [control, name] : {std::pair{m_scan, "scan"},
                                        {deploy, "deploy"},
                                        {m_rollBack, "rollBack"},
                                        {m_pause, "pause"},
                                        {restart, "restart"}}) {
        control->setObjectName(name);
        layout->addWidget(control);
    }
    m_scan->setToolTip(tr("For ten seconds, a crawler reads pages that nobody else wants. Try it under LRU, then LFU"));
    setLayout(layout);
    connect(m_scan, &QPushButton::clicked, &requests, &Requests::scanColdKeys);
    connect(deploy, &QPushButton::clicked, &requests, &Requests::deploy);
    connect(m_rollBack, &QPushButton::clicked, &requests, &Requests::rollBack);
    connect(m_pause, &QPushButton::clicked, this, [this, &requests] { emit requests.pause(!m_paused); });
    connect(restart, &QPushButton::clicked, &requests, &Requests::startDemo);
}

void DemoBar::display(const DemoState& state, const Dashboard& dashboard) {
    for (const auto& [policy, choice] : m_policies)
        choice->setChecked(dashboard.picture() != nullptr && dashboard.picture()->server.info.policy == policy);
    m_scan->setEnabled(!state.scanning);
    m_paused = state.paused;
    m_pause->setText(state.paused ? tr("Res&ume") : tr("Pa&use"));
    m_rollBack->setEnabled(state.canRollBack);
    const QString doing = state.paused ? tr("The site is paused on %1.") : tr("A simulated site is serving %1.");
    if (state.trouble)
        say(m_status, tr("The site has stopped; press Restart. %1").arg(*state.trouble), "critical");
    else if (state.scanning)
        say(m_status, tr("Scanning. Hot pages still cached: %1").arg(percentText(state.hotHitRatio)),
            state.hotHitRatio < 0.9 ? "warning" : "ok");
    else
        say(m_status,
            doing.arg(printable(state.version)) + ' ' +
                tr("The quiet period is %1.").arg(durationText(dashboard.rules.quietSeconds)),
            "muted");
}

} // namespace tidemark
