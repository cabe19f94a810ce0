#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

namespace tidemark {

/// What the demo's site is doing.
struct DemoState {
    Bytes version;
    bool paused = false;
    bool canRollBack = false;
    bool scanning = false;
    double hotHitRatio = 0;
    std::optional<QString> trouble;
};

/// The presenter's controls.
class DemoBar : public QFrame {
    Q_OBJECT

public:
    explicit DemoBar(Requests& requests);
    void display(const DemoState& state, const Dashboard& dashboard);

private:
    ElidedLabel* m_status = new ElidedLabel("muted");
    QPushButton* m_rollBack = button(tr("&Roll back"), "link");
    QPushButton* m_pause = button(tr("Pa&use"), "link");
    QPushButton* m_scan = button(tr("Scan &cold keys"), "link");
    std::map<Bytes, QPushButton*> m_policies;
    bool m_paused = false;
};

} // namespace tidemark
