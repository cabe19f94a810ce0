#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"

namespace tidemark {

/// The log of this connection's purges, with the running total.
class PurgesPage : public QWidget {
    Q_OBJECT

public:
    PurgesPage();
    void display(const PurgeLog& log);

private:
    QLabel* m_total = heading({});
    QLabel* m_note =
        paragraph(tr("Purges of this connection are listed here, from the window and from tidemark-cli."), "muted");
    QTreeWidget* m_list = listView({tr("When"), tr("Generations"), tr("Keys"), tr("Expected"), tr("Memory before"),
                                    tr("Memory after"), tr("Took"), tr("Outcome")},
                                   tr("Purges"));
    std::optional<std::pair<std::size_t, double>> m_shown; ///< how many entries, and the newest one's time
};

} // namespace tidemark
