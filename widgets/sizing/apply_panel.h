#pragma once

#include "core/monitor/dashboard.h"
#include "core/sizing/new_limit.h"
#include "widgets/parts/field.h"
#include "widgets/requests.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace tidemark {

/// Puts a limit in place: on the server, and as lines to copy.
class ApplyPanel : public QFrame {
    Q_OBJECT

public:
    explicit ApplyPanel(Requests& requests);

    void display(const Dashboard& dashboard);
    /// The limit to offer until a person types another.
    void recommend(std::optional<std::int64_t> bytes, bool isNeeded);
    void displayOutcome(const LimitChange& change);
    void reset();

private:
    QLayout* snippet(const QString& name, QPlainTextEdit* text);
    void refresh();
    void refreshLines();

    Field* m_limit = new Field(tr("New &maxmemory"));
    QPushButton* m_apply = button(tr("App&ly"), "primary");
    QCheckBox* m_save = new QCheckBox(tr("Also save &it in the server's config file"));
    QLabel* m_status = paragraph();
    QPlainTextEdit* m_conf = new QPlainTextEdit;
    QPlainTextEdit* m_compose = new QPlainTextEdit;
    QLabel* m_container = paragraph({}, "muted");

    std::optional<ServerInfo> m_server; ///< with one node's limit
    std::vector<ServerInfo> m_primaries;
    bool m_mayChange = false;
    bool m_typed = false;
    bool m_applying = false;
    std::optional<std::int64_t> m_bytes;
    std::optional<LimitChange> m_outcome;
};

} // namespace tidemark
