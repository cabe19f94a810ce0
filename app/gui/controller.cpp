#include "app/gui/controller.h"

#include "core/base/failure.h"
#include "widgets/window_settings.h"

namespace tidemark {

Controller::Controller(MainWindow& window, RulesEdit options)
    : m_window(window), m_options(std::move(options)), m_addressBook(window.startPage(), window.requests()) {
    const Requests* requests = &window.requests();
    connect(requests, &Requests::connectTo, this, [this](const SavedConnection& connection) {
        // A name stands for rules and history, so what it leads to must be on record before they are used.
        if (connection.target.name.isEmpty() || m_addressBook.admit(connection))
            connectTo(connection);
    });
    connect(requests, &Requests::startDemo, this, &Controller::startDemo);
    connect(requests, &Requests::leave, this, &Controller::leave);
    connect(requests, &Requests::deploy, this, [this] { m_demo->deploy(); });
    connect(requests, &Requests::rollBack, this, [this] { m_demo->rollBack(); });
    connect(requests, &Requests::pause, this, [this](bool paused) { m_demo->setPaused(paused); });
    connect(requests, &Requests::switchPolicy, this, [this](const Bytes& policy) { m_demo->setPolicy(policy); });
    connect(requests, &Requests::scanColdKeys, this, [this] { m_demo->scanColdKeys(); });
    connect(&m_demoTimer, &QTimer::timeout, this, &Controller::followDemo);
}

Controller::~Controller() {
    close();
}

void Controller::connectTo(const SavedConnection& connection) {
    close();
    m_window.startPage().form().fill(connection);
    m_addressBook.withPasswords(connection, [this, chosen = connection](const Target& target) mutable {
        close();
        const bool typed = chosen.target.hasPassword() && !target.name.isEmpty();
        chosen.target = target;
        chosen.target.readOnly = SettingsStore().isReadOnly(target);
        // A layout or --ignore-replicas that was meant for one server must not follow a person to the next.
        const bool meant = m_optionsRoute.value_or(target.route()) == target.route();
        open(std::make_unique<Session>(chosen, Session::Storage::Kept, meant ? m_options : [](Rules&) {}), target.name);
        connect(
            m_session.get(), &Session::reached, this, [this, chosen, typed] { noteReached(chosen, typed); },
            Qt::SingleShotConnection);
        m_session->startWatching();
    });
}

void Controller::noteReached(const SavedConnection& connection, bool passwordWasTyped) {
    const Target& target = connection.target;
    m_optionsRoute = m_optionsRoute.value_or(target.route());
    if (m_lookout)
        m_lookout->noteReached(connection);
    if (passwordWasTyped) // only now is it known to be right
        m_addressBook.rememberPasswords(connection, [](bool) {});
    // An address alone would leave out a tunnel, a certificate or read-only.
    const bool urlSaysAll =
        target.sshHost.isEmpty() && !target.readOnly && target.tls == Tls{.enabled = target.tls.enabled};
    if (!target.name.isEmpty() || urlSaysAll)
        WindowSettings().setLastTarget(target.name.isEmpty() ? target.url() : target.name);
}

void Controller::startDemo() {
    constexpr int followMillis = 50;
    leave();
    try {
        m_demo = std::make_unique<Demo>();
    } catch (const Failure& failure) {
        fail(failure.message());
        return;
    }
    SavedConnection demo{.target = m_demo->target()};
    demo.target.name = tr("Demo");
    open(std::make_unique<Session>(demo, Session::Storage::None, [](Rules& rules) { rules = Demo::rules(); }));
    m_demoTimer.start(followMillis);
    followDemo();
}

void Controller::leave() {
    close();
    if (m_lookout)
        m_lookout->setOnScreen({});
}

void Controller::close() {
    m_demoTimer.stop();
    m_window.displayDemo(std::nullopt);
    m_window.startPage().form().displayProblem({});
    m_window.attach(nullptr);
    m_session.reset();
    m_demo.reset();
}

void Controller::open(std::unique_ptr<Session> session, const QString& savedName) {
    m_session = std::move(session);
    if (m_lookout) {
        m_lookout->setOnScreen(savedName);
        const auto compare = [this, savedName] { m_session->setAmongSeveral(m_lookout->hasOthersThan(savedName)); };
        compare();
        connect(m_session.get(), &Session::reached, this, compare);
    }
    const Requests* requests = &m_window.requests();
    const Session* opened = m_session.get();
    connect(requests, &Requests::editRules, opened, &Session::editRules);
    connect(requests, &Requests::editRulesIn, opened, &Session::editRulesIn);
    connect(requests, &Requests::purge, opened, &Session::purge);
    connect(requests, &Requests::acceptAndPurge, opened, &Session::acceptAndPurge);
    connect(requests, &Requests::plan, opened, &Session::plan);
    connect(requests, &Requests::showKeyspace, opened, &Session::showKeyspace);
    connect(opened, &Session::planned, &m_window, &MainWindow::displayPlan);
    connect(requests, &Requests::cancelPurge, opened, &Session::cancelPurge);
    connect(requests, &Requests::dismissReport, opened, &Session::dismissReport);
    connect(requests, &Requests::applyLimit, opened, &Session::applyLimit);
    connect(opened, &Session::changed, &m_window, &MainWindow::refresh);
    connect(opened, &Session::progressed, &m_window, &MainWindow::refreshProgress);
    connect(opened, &Session::limitChanged, &m_window, &MainWindow::displayLimitChange);
    connect(opened, &Session::happened, &m_window,
            [this](const Happening& happening) { m_window.announce(m_session->dashboard().name, happening); });
    // Queued, because it destroys the sender.
    connect(opened, &Session::unreachable, this, &Controller::fail, Qt::QueuedConnection);
    m_window.attach(&m_session->dashboard());
}

void Controller::fail(const QString& sentence, const WayIn& wayIn) {
    leave();
    m_window.startPage().form().displayProblem(sentence, wayIn);
    emit failed(sentence);
}

void Controller::followDemo() {
    const auto trouble = m_demo->trouble();
    if (trouble && !m_demo->isUp()) {
        fail(tr("The demo's server did not start. %1").arg(*trouble));
        return;
    }
    if (m_demo->isUp())
        m_session->startWatching();
    m_window.displayDemo(DemoState{m_demo->version(), m_demo->isPaused(), m_demo->canRollBack(), m_demo->isScanning(),
                                   m_demo->hotHitRatio(), trouble});
}

} // namespace tidemark
