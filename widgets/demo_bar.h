#pragma once

#include "widgets/look/parts.h"
#include "widgets/requests.h"

namespace tidemark {

/// What the demo's site is doing.
struct DemoState {
    Bytes version;
    bool paused = false;
    bool canRollBack = false;
    std::optional<QString> trouble;
};

/// The presenter's controls.
class DemoBar : public QFrame {
    Q_OBJECT

public:
    explicit DemoBar(Requests& requests);
    void display(const DemoState& state, const Rules& rules);

private:
    ElidedLabel* m_status = new ElidedLabel("muted");
    QPushButton* m_rollBack = button(tr("&Roll back"), "link");
    QPushButton* m_pause = button(tr("Pause"), "link");
    bool m_paused = false;
};

} // namespace tidemark
