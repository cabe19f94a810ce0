#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/dialogs/dialog.h"
#include "widgets/requests.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace tidemark {

/// Edits the layouts and keep rules, and shows as one types the versions and keys that they catch.
class LayoutDialog : public Dialog {
    Q_OBJECT

public:
    LayoutDialog(QWidget* parent, Requests& requests, const Dashboard& dashboard);

private:
    QPushButton* makeSuggestions(const std::vector<Proposal>& proposals);
    void addLayouts(const std::vector<Layout>& layouts);
    [[nodiscard]] Result<Scheme> typedScheme() const;
    void refresh();
    void displayCatch(const Scheme& scheme);

    std::shared_ptr<const std::vector<SampledKey>> m_sample;
    Scheme m_scheme;
    bool m_accepted;
    QPlainTextEdit* m_layouts = new QPlainTextEdit;
    QPlainTextEdit* m_keeps = new QPlainTextEdit;
    QCheckBox* m_keepWords = new QCheckBox(tr("Keep keys with &words such as session, lock or queue"));
    QLabel* m_status = paragraph();
    QTreeWidget* m_catch = listView({tr("Version"), tr("Catches"), tr("Example keys")}, tr("What the layout catches"));
};

} // namespace tidemark
