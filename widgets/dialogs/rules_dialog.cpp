#include "widgets/dialogs/rules_dialog.h"

#include "core/base/format.h"
#include "core/base/parse.h"

namespace tidemark {

RulesDialog::RulesDialog(QWidget* parent, Requests& requests, const Rules& rules)
    : Dialog(parent, tr("Limit and rules"), tr("&Save"), "primary") {
    m_limit->edit()->setText(rules.limit ? confSizeText(*rules.limit) : QString());
    m_redLine->edit()->setText(QString::number(rules.redLine * 100) + '%');
    const auto seconds = static_cast<qint64>(std::ceil(rules.quietSeconds));
    m_quiet->edit()->setText(seconds % 60 == 0 ? QString("%1 min").arg(seconds / 60) : QString("%1 s").arg(seconds));
    m_previous->edit()->setText(QString::number(rules.keepPrevious));
    m_pointer->edit()->setText(QString::fromStdString(rules.scheme.pointerKey()));
    m_ignoreReplicas->setChecked(rules.ignoreReplicas);
    for (Field* field : {m_limit, m_redLine, m_quiet, m_previous, m_pointer}) {
        body()->addWidget(field);
        connect(field, &Field::edited, this, [this] { confirmButton()->setEnabled(read().has_value()); });
    }
    body()->addWidget(m_ignoreReplicas);
    setMinimumWidth(460);
    m_limit->edit()->setFocus();
    read();
    connect(this, &QDialog::accepted, &requests, [this, &requests] { emit requests.editRules(read().value()); });
}

std::optional<RulesEdit> RulesDialog::read() {
    const auto limit = m_limit->read(
        parseLimit, [](std::int64_t bytes) { return tr("%1. The server is not changed.").arg(sizeEcho(bytes)); });
    const auto redLine = m_redLine->read(parsePercent);
    const auto quiet = m_quiet->read(parseDuration, [](double seconds) {
        return tr("A generation must go unused for %1 to be dead.").arg(durationText(std::ceil(seconds)));
    });
    const auto previous = m_previous->read(parseCount);
    if ((!limit && !m_limit->isBlank()) || !redLine || !quiet || (!previous && !m_previous->isBlank()))
        return std::nullopt;
    return [limit, previous, redLine = *redLine, quiet = *quiet,
            pointer = m_pointer->edit()->text().trimmed().toStdString(),
            ignoreReplicas = m_ignoreReplicas->isChecked()](Rules& rules) {
        rules.limit = limit;
        rules.redLine = redLine;
        rules.quietSeconds = quiet;
        rules.keepPrevious = std::min<std::size_t>(previous.value_or(0), Scheme::mostVersions);
        rules.scheme.setPointerKey(pointer);
        rules.ignoreReplicas = ignoreReplicas;
    };
}

} // namespace tidemark
