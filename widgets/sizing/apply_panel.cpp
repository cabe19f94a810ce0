#include "widgets/sizing/apply_panel.h"

#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/sizing/config_lines.h"

namespace tidemark {

ApplyPanel::ApplyPanel(Requests& requests) {
    setProperty("role", "card");
    m_apply->setObjectName("apply");
    m_status->setObjectName("applyStatus");
    m_save->setChecked(true);
    m_container->setFont(scaledFont(0.9));

    QBoxLayout* action = column(6);
    action->addWidget(m_limit);
    action->addWidget(m_apply);
    action->addWidget(m_save);
    action->addWidget(m_status);
    action->addStretch(1);
    QBoxLayout* lines = column(2);
    lines->addLayout(snippet("redis.conf", m_conf));
    lines->addLayout(snippet("docker-compose.yml", m_compose));
    lines->addWidget(m_container);
    lines->addStretch();
    QBoxLayout* layout = row(16, {16, 10, 16, 10});
    layout->addLayout(action, 1);
    layout->addLayout(lines, 1);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    connect(m_limit, &Field::edited, this, [this] {
        m_typed = true;
        m_outcome.reset();
        refresh();
    });
    connect(m_save, &QCheckBox::toggled, this, &ApplyPanel::refresh);
    connect(m_apply, &QPushButton::clicked, this, [this, &requests] {
        m_applying = m_typed = true;
        emit requests.applyLimit(m_bytes.value(), m_save->isChecked());
        refresh();
    });
}

QLayout* ApplyPanel::snippet(const QString& name, QPlainTextEdit* text) {
    const int lines = text == m_conf ? 1 : 4;
    text->setReadOnly(true);
    text->setFont(codeFont());
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text->setFocusPolicy(Qt::ClickFocus);
    text->setAccessibleName(name);
    text->document()->setDocumentMargin(0);
    text->setFixedHeight(lines * (text->fontMetrics().lineSpacing() + 1) + 13);
    QPushButton* copy =
        copyButton(tr("Copy the lines for %1").arg(name), [text] { return text->toPlainText() + '\n'; });
    QBoxLayout* header = row();
    header->addWidget(plainLabel(name, "muted"), 1);
    header->addWidget(copy);
    QBoxLayout* layout = column(0);
    layout->addLayout(header);
    layout->addWidget(text);
    return layout;
}

void ApplyPanel::display(const Dashboard& dashboard) {
    m_server = dashboard.picture() != nullptr ? std::optional(dashboard.picture()->server.info) : std::nullopt;
    if (m_server) {
        m_primaries = dashboard.picture()->server.primaries;
        m_server->maxMemory = std::ranges::min_element(m_primaries, {}, &ServerInfo::maxMemory)->maxMemory;
    }
    m_mayChange = dashboard.canChangeServer();
    refresh();
}

void ApplyPanel::recommend(std::optional<std::int64_t> bytes, bool isNeeded) {
    restyle(m_apply, "role", isNeeded || m_typed ? "primary" : "");
    if (const QString text = bytes ? confSizeText(*bytes) : QString(); !m_typed && text != m_limit->edit()->text())
        m_limit->edit()->setText(text);
    refresh();
}

void ApplyPanel::displayOutcome(const LimitChange& change) {
    m_applying = false;
    m_outcome = change;
    refresh();
}

void ApplyPanel::reset() {
    m_typed = m_applying = false;
    m_outcome.reset();
}

void ApplyPanel::refreshLines() {
    const bool forks = !m_server || m_server->forksToPersist;
    for (const auto& [box, text] : {std::pair{m_conf, m_bytes ? redisConfLines(*m_bytes) : QString()},
                                    {m_compose, m_bytes ? composeLines(*m_bytes, forks) : QString()}})
        if (box->toPlainText() != text)
            box->setPlainText(text);
    const QString need =
        forks ? tr("%1 leaves room for a background save.") : tr("%1 leaves room for buffers and fragmentation.");
    m_container->setText(m_bytes ? need.arg(sizeText(static_cast<double>(containerBytes(*m_bytes, forks)))) : " ");
}

void ApplyPanel::refresh() {
    m_bytes = m_limit->read(parseLimit, sizeEcho);
    refreshLines();
    const auto objection = m_server && m_bytes ? objectionToLimit(m_primaries, *m_bytes) : std::nullopt;
    const bool changes = m_server && m_bytes && m_server->maxMemory != m_bytes;
    m_apply->setText(changes ? tr("App&ly: %1 → %2").arg(limitText(m_server->maxMemory), limitText(m_bytes))
                             : tr("App&ly"));
    m_apply->setEnabled(changes && m_mayChange && !objection && !m_applying);
    m_save->setVisible(m_server && m_server->hasConfigFile && m_mayChange);

    if (m_outcome)
        say(m_status, m_outcome->message,
            std::array{"ok", "warning", "warning", "critical"}.at(static_cast<std::size_t>(m_outcome->outcome)));
    else if (!m_server)
        say(m_status, tr("Connect to a server to apply a limit to it."), "muted");
    else if (objection)
        say(m_status, *objection, "critical");
    else if (!m_mayChange)
        say(m_status, tr("This connection cannot change the server now."), "muted");
    else if (m_bytes && !changes)
        say(m_status, tr("This is the server's present limit."), "muted");
    else
        say(m_status,
            m_server->hasConfigFile && m_save->isChecked()
                ? tr("Apply sends CONFIG SET, reads it back, and saves it with CONFIG REWRITE unless the server has "
                     "modules.")
                : tr("Apply sends CONFIG SET and reads it back. It will not survive a restart unless you also copy "
                     "these lines."),
            "muted");
}

} // namespace tidemark
