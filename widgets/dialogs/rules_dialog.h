#pragma once

#include "widgets/dialogs/dialog.h"
#include "widgets/parts/field.h"
#include "widgets/requests.h"

#include <QCheckBox>

namespace tidemark {

/// Edits the limit to measure against, the red line, and the rules for when a generation is dead.
class RulesDialog : public Dialog {
    Q_OBJECT

public:
    RulesDialog(QWidget* parent, Requests& requests, const Rules& rules);

private:
    /// Empty while some field is wrong, which that field then says.
    std::optional<RulesEdit> read();

    Field* m_limit = new Field(tr("&Limit to measure against"), tr("Leave it blank to use the server's maxmemory."));
    Field* m_redLine = new Field(tr("&Red line"), tr("A percentage of the limit."));
    Field* m_quiet = new Field(tr("&Quiet period"), tr("How long a generation must go unused to be dead."));
    Field* m_previous =
        new Field(tr("Older generations to &keep warm"), tr("The most recently used ones, for a rollback."));
    Field* m_pointer = new Field(tr("&Pointer key"), tr("A key whose value is the deployed version, if you have one."));
    QCheckBox* m_ignoreReplicas = new QCheckBox(tr("&My application does not read from replicas"));
};

} // namespace tidemark
