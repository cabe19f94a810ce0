#include "widgets/start/connection_form.h"

#include "core/connection/target_url.h"

namespace tidemark {

ConnectionForm::ConnectionForm(Requests& requests) {
    setProperty("role", "card");
    m_problem->setObjectName("connectProblem");
    m_steps->setObjectName("testSteps");
    m_trust->setObjectName("trust");
    m_more->setObjectName("moreOptions");
    for (const Field* secret : {m_password, m_sentinelPassword})
        secret->edit()->setEchoMode(QLineEdit::Password);
    m_colour->setAccessibleName(tr("Colour"));
    m_colour->addItem(tr("No colour"));
    for (const auto& [name, caption, colour] : connectionColours()) {
        QPixmap swatch(12, 12);
        swatch.fill(colour);
        m_colour->addItem(swatch, caption, name);
    }
    m_name->edit()->ensurePolished();
    m_colour->setFixedHeight(m_name->edit()->sizeHint().height());

    QBoxLayout* login = row(12);
    login->addWidget(m_user);
    login->addWidget(m_password);
    QBoxLayout* looks = row(12);
    looks->addWidget(m_colour, 1);
    looks->addWidget(m_readOnly);
    QBoxLayout* beside = column(3);
    beside->addWidget(plainLabel(tr("Colour of the top bar")));
    beside->addLayout(looks);
    beside->addStretch();
    QBoxLayout* naming = row(12);
    naming->addWidget(m_name, 1);
    naming->addLayout(beside, 1);
    QBoxLayout* layout = column(9, {20, 14, 20, 16});
    layout->addWidget(heading(tr("Connect to a server")));
    layout->addWidget(m_address);
    layout->addLayout(login);
    layout->addLayout(naming);
    layout->addWidget(makeRoute());
    layout->addWidget(m_steps);
    layout->addWidget(m_problem);
    layout->addWidget(m_trust, 0, Qt::AlignLeft);
    layout->addStretch();
    layout->addLayout(makeButtons(requests));
    setLayout(layout);
    displayProblem({});

    connect(m_address, &Field::edited, this, &ConnectionForm::takePastedUrl);
    connect(m_trust, &QPushButton::clicked, this, [this] {
        m_fingerprint->edit()->setText(m_untrusted);
        m_more->setChecked(true);
        displayNote(tr("Only that certificate will be accepted from this server."));
    });
}

QWidget* ConnectionForm::makeRoute() {
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(9);
    for (int place = 0; Field* field : {m_ssh, m_sentinelPassword, m_caFile, m_fingerprint, m_certificate, m_key}) {
        grid->addWidget(field, place / 2, place % 2);
        ++place;
    }
    grid->addWidget(m_passwordCommand, grid->rowCount(), 0, 1, 2);
    m_ssh->edit()->setPlaceholderText(tr("user@bastion"));
    m_caFile->edit()->setPlaceholderText(tr("the system's authorities"));
    QFrame* route = frame("", grid);
    route->hide();
    m_more->setCheckable(true);
    connect(m_more, &QPushButton::toggled, route, &QWidget::setVisible);
    return route;
}

QLayout* ConnectionForm::makeButtons(Requests& requests) {
    QBoxLayout* buttons = row();
    buttons->addWidget(m_more);
    buttons->addStretch();
    const auto add = [&](QPushButton* made, const char* name, auto request) {
        made->setObjectName(name);
        buttons->addWidget(made);
        connect(made, &QPushButton::clicked, this, [this, &requests, request] {
            if (const auto connection = read())
                emit(requests.*request)(*connection);
        });
        return made;
    };
    add(button(tr("&Test")), "test", &Requests::testConnection);
    add(button(tr("&Save")), "save", &Requests::saveConnection);
    const QPushButton* go = add(button(tr("&Connect"), "primary"), "connect", &Requests::connectTo);
    for (const Field* field : {m_address, m_user, m_password, m_name, m_ssh, m_sentinelPassword, m_caFile,
                               m_fingerprint, m_certificate, m_key, m_passwordCommand})
        connect(field->edit(), &QLineEdit::returnPressed, go, &QPushButton::click);
    return buttons;
}

void ConnectionForm::takePastedUrl() {
    const QString text = m_address->edit()->text();
    const bool pasted = std::abs(text.size() - std::exchange(m_addressLength, text.size())) > 1;
    if (const auto target = parseTarget(text); pasted && target && (text.contains('@') || target->hasPassword()))
        fillLogin(*target);
}

void ConnectionForm::fillLogin(const Target& target) {
    const bool plain =
        target.socketPath.isEmpty() && !target.tls.enabled && target.sentinels.empty() && target.database == 0;
    m_address->edit()->setText(plain ? target.address() : target.url());
    m_addressLength = m_address->edit()->text().size();
    m_user->edit()->setText(QString::fromStdString(target.user));
    m_password->edit()->setText(QString::fromStdString(target.password));
    m_sentinelPassword->edit()->setText(QString::fromStdString(target.sentinelPassword));
    m_filled.target.sentinelUser = target.sentinelUser;
}

void ConnectionForm::fill(const SavedConnection& connection) {
    m_filled = connection;
    const Target& target = connection.target;
    fillLogin(target);
    m_name->edit()->setText(target.name);
    m_colour->setCurrentIndex(std::max(0, m_colour->findData(connection.colour)));
    m_readOnly->setChecked(target.readOnly);
    m_password->edit()->setPlaceholderText(connection.inKeychain ? tr("in the keychain") : target.passwordFile);
    bool routed = !target.sentinels.empty();
    for (const auto& [field, text] : {std::pair{m_ssh, target.sshHost},
                                      {m_caFile, target.tls.caFile},
                                      {m_fingerprint, target.tls.fingerprint},
                                      {m_certificate, target.tls.certificateFile},
                                      {m_key, target.tls.keyFile},
                                      {m_passwordCommand, target.passwordCommand}}) {
        field->edit()->setText(text);
        routed = routed || !text.isEmpty();
    }
    m_more->setChecked(routed);
    displayProblem({});
}

std::optional<SavedConnection> ConnectionForm::read() {
    const auto text = [](const Field* field) { return field->edit()->text(); };
    auto target = parseTarget(text(m_address)).and_then([&](const Target& parsed) {
        return withRoute(parsed, {text(m_ssh), text(m_caFile), text(m_certificate), text(m_key), text(m_fingerprint)});
    });
    displayProblem(target ? QString() : target.error());
    if (!target)
        return std::nullopt;
    for (const auto& [part, typed] : {std::pair{&target->user, text(m_user).trimmed().toStdString()},
                                      {&target->password, text(m_password).toStdString()},
                                      {&target->sentinelUser, m_filled.target.sentinelUser},
                                      {&target->sentinelPassword, text(m_sentinelPassword).toStdString()}})
        if (part->empty())
            *part = typed;
    target->passwordCommand = text(m_passwordCommand).trimmed();
    target->name = text(m_name).simplified();
    target->readOnly = m_readOnly->isChecked();
    // The form has no box for it, and it must not follow a person to another server.
    if (target->route() == m_filled.target.route() && target->password.empty() && target->passwordCommand.isEmpty())
        target->passwordFile = m_filled.target.passwordFile;
    return SavedConnection{.target = *target,
                           .colour = m_colour->currentData().toString(),
                           .inKeychain = m_filled.inKeychain && target->name == m_filled.target.name,
                           .inBackground = m_filled.inBackground || target->name != m_filled.target.name};
}

void ConnectionForm::displayProblem(const QString& sentence, const WayIn& wayIn) {
    // A fingerprint has nowhere to wrap.
    QString wrapped = sentence;
    if (const QString& digits = wayIn.untrustedFingerprint; !digits.isEmpty())
        wrapped.replace(digits,
                        QByteArray::fromHex(digits.toLatin1()).toHex(':').toUpper().insert(48, '\n').prepend('\n'));
    say(m_problem, wrapped, "critical");
    m_steps->hide();
    m_untrusted = wayIn.untrustedFingerprint;
    m_trust->setVisible(!m_untrusted.isEmpty());
    if (wayIn.wantsPassword)
        (wayIn.forSentinel ? m_sentinelPassword : m_password)->edit()->setFocus();
}

void ConnectionForm::displayNote(const QString& sentence) {
    displayProblem({});
    say(m_problem, sentence, "muted");
}

void ConnectionForm::displayDiagnosis(const Diagnosis& diagnosis) {
    using Outcome = Diagnosis::Step::Outcome;
    QStringList steps;
    QStringList details;
    Outcome worst = Outcome::Passed;
    for (const Diagnosis::Step& step : diagnosis.steps) {
        steps << std::array{tr("✓ %1"), tr("! %1: limited"), tr("✗ %1: failed")}
                     .at(static_cast<std::size_t>(step.outcome))
                     .arg(step.name);
        details << step.detail;
        worst = std::max(worst, step.outcome);
    }
    displayProblem(details.join(' ').simplified(), diagnosis.wayIn);
    restyle(m_problem, "tone", worst == Outcome::Failed ? "critical" : "warning");
    say(m_steps, steps.join("    "), worst == Outcome::Passed ? "ok" : "");
}

} // namespace tidemark
