#include "widgets/start_page.h"

namespace tidemark {

StartPage::StartPage(Requests& requests) : m_requests(requests) {
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(QSize(52, 52), devicePixelRatioF()));
    QBoxLayout* words = column(0);
    words->addWidget(plainLabel("Tidemark", "", scaledFont(2, QFont::DemiBold)));
    words->addWidget(
        plainLabel(tr("See which deploys fill your Redis, and purge the dead ones."), "muted", scaledFont(1.08)));
    QBoxLayout* title = row(14);
    title->addWidget(logo);
    title->addLayout(words, 1);
    QBoxLayout* cards = row(14);
    cards->addWidget(makeConnectCard(), 3);
    cards->addWidget(makeDemoCard(), 2);
    QBoxLayout* content = column(20);
    content->addLayout(title);
    content->addLayout(cards);
    QFrame* centre = frame("", content);
    centre->setFixedWidth(820);

    QBoxLayout* middle = row();
    middle->addWidget(centre);
    QBoxLayout* layout = column();
    layout->addStretch(2);
    layout->addLayout(middle);
    layout->addStretch(3);
    setLayout(layout);
    setFocusProxy(m_address);
    displayProblem({});
}

QWidget* StartPage::makeConnectCard() {
    m_password->edit()->setEchoMode(QLineEdit::Password);
    m_problem->setObjectName("connectProblem");
    QPushButton* go = button(tr("&Connect"), "primary");
    go->setObjectName("connect");
    QBoxLayout* login = row(12);
    login->addWidget(m_user);
    login->addWidget(m_password);
    QBoxLayout* last = row();
    last->addWidget(m_readOnly, 1);
    last->addWidget(go);
    QBoxLayout* layout = column(10, {20, 16, 20, 18});
    layout->addWidget(heading(tr("Connect to a server")));
    layout->addWidget(m_address);
    layout->addLayout(login);
    layout->addWidget(m_problem);
    layout->addLayout(last);

    connect(go, &QPushButton::clicked, this, &StartPage::submit);
    for (const Field* field : {m_address, m_user, m_password})
        connect(field->edit(), &QLineEdit::returnPressed, this, &StartPage::submit);
    // A pasted URL's password should not stay on the screen.
    connect(m_address, &Field::edited, this, [this, length = qsizetype{0}]() mutable {
        const QString text = m_address->edit()->text();
        const bool pasted = std::abs(text.size() - std::exchange(length, text.size())) > 1;
        if (const auto target = parseTarget(text); pasted && target && !target->password.empty())
            fill(*target);
    });
    return frame("card", layout);
}

QWidget* StartPage::makeDemoCard() {
    QPushButton* demo = button(tr("Start the &demo"));
    demo->setObjectName("startDemo");
    QPushButton* calculator = button(tr("Work out &maxmemory without a server"), "link");
    QBoxLayout* layout = column(10, {20, 16, 20, 18});
    layout->addWidget(heading(tr("Or see it work")));
    layout->addWidget(
        paragraph(tr("The demo starts a private Redis and a simulated site. Within half a minute its deploys "
                     "fill the server and writes are refused. One click, and it recovers."),
                  "muted"));
    layout->addStretch();
    layout->addWidget(demo);
    layout->addWidget(calculator);
    connect(demo, &QPushButton::clicked, &m_requests, &Requests::startDemo);
    connect(calculator, &QPushButton::clicked, &m_requests, &Requests::openSizing);
    return frame("card", layout);
}

void StartPage::fill(const Target& target) {
    m_address->edit()->setText(target.socketPath.isEmpty() ? target.label() : target.identity());
    m_user->edit()->setText(QString::fromStdString(target.user));
    m_password->edit()->setText(QString::fromStdString(target.password));
    m_readOnly->setChecked(target.readOnly || m_readOnly->isChecked());
}

void StartPage::submit() {
    auto target = parseTarget(m_address->edit()->text());
    displayProblem(target ? QString() : target.error());
    if (!target)
        return;
    if (target->user.empty())
        target->user = m_user->edit()->text().trimmed().toStdString();
    if (target->password.empty())
        target->password = m_password->edit()->text().toStdString();
    target->readOnly = m_readOnly->isChecked();
    emit m_requests.connectTo(*target);
}

} // namespace tidemark
