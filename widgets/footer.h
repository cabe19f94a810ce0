#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"

#include <QTimer>

namespace tidemark {

/// What the server is, any trouble with Tidemark's own files, and how fresh the figures are.
class Footer : public QWidget {
    Q_OBJECT

public:
    Footer();

    void display(const Dashboard& dashboard);
    /// Says what has just been done, for a few seconds.
    void confirm(const QString& sentence);

private:
    ElidedLabel* m_server = new ElidedLabel("muted", scaledFont(0.92));
    QLabel* m_confirmation = plainLabel({}, "ok", scaledFont(0.92, QFont::DemiBold));
    QLabel* m_freshness = plainLabel({}, "muted", scaledFont(0.92));
    QTimer m_confirmationTimer;
};

} // namespace tidemark
