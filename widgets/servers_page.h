#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

#include <QTreeWidget>

namespace tidemark {

/// One saved connection at a glance.
struct ServerRow {
    SavedConnection connection;
    bool isOnScreen = false;
    /// Empty while nothing is known of it.
    std::optional<Severity> severity;
    QString state;
    std::optional<double> ratio;
    double redLine = 0;
    bool isAlarming = false;
    QString memory, dead, nextDeploy;
    double seenAt = 0; ///< Unix time; 0 if never
};

/// With no dashboard, `note` says why it is not watched.
ServerRow serverRowOf(const SavedConnection& connection, const Dashboard* dashboard, const QString& note = {});
void sortWorstFirst(std::vector<ServerRow>& rows);

/// Every saved connection. One click opens one, and nothing here can delete.
class ServersPage : public QWidget {
    Q_OBJECT

public:
    explicit ServersPage(Requests& requests);
    void display(const std::vector<ServerRow>& rows);

private:
    std::vector<ServerRow> m_rows;
    QLabel* m_summary = heading({});
    QTreeWidget* m_list = listView({tr("Server"), tr("State"), tr("Memory"), QString(), tr("Dead"), tr("Next deploy"),
                                    tr("Last contact"), tr("Watch")},
                                   tr("Servers"));
};

} // namespace tidemark
