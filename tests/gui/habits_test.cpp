#include "core/settings/store.h"
#include "tests/gui/desk.h"
#include "widgets/window_settings.h"

#include <QAccessible>
#include <QClipboard>
#include <QCryptographicHash>
#include <QListWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTranslator>

using namespace tidemark;

namespace {

/// Marks every text that goes through tr(), with a character that takes no room.
class Marker : public QTranslator {
public:
    static constexpr QChar mark{0x200b};

    Marker() { QCoreApplication::installTranslator(this); }
    [[nodiscard]] bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char* /*hint*/, int /*count*/) const override {
        return context[0] == 'Q' ? QString() : text + QString(mark);
    }
};

QString nameOf(QWidget* widget) {
    return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).remove(Marker::mark);
}

QWidgetList tabStops(QWidget* window) {
    window->activateWindow();
    waitFor([window] { return window->isActiveWindow(); });
    QWidgetList stops;
    for (QTest::keyClick(window->windowHandle(), Qt::Key_Tab); !stops.contains(window->focusWidget());
         QTest::keyClick(window->windowHandle(), Qt::Key_Tab))
        stops << window->focusWidget();
    return stops;
}

/// What on this screen is cut off, unnamed, untranslated, or shares a shortcut letter.
QStringList faultsIn(QWidget* window) {
    static const QRegularExpression word("[A-Za-z]{3}");
    static const QRegularExpression neverTranslated(
        R"(^(Tidemark|frag:|127\.|redis\.conf|docker-|tidemark-cli |SET |noeviction$|L[RF]U$))");
    QCoreApplication::processEvents();
    QStringList faults;
    QList<QKeySequence> letters;
    QStringList captions;
    for (const QMenuBar* bar : window->findChildren<QMenuBar*>())
        for (const QAction* menu : bar->actions())
            captions << menu->text();
    for (const QWidget* widget : window->findChildren<QWidget*>()) {
        const bool hasCaption =
            qobject_cast<const QLabel*>(widget) != nullptr || qobject_cast<const QAbstractButton*>(widget) != nullptr;
        if (!hasCaption || !widget->isVisible())
            continue;
        captions << widget->property("text").toString().replace("\\u200b", Marker::mark); // names are escaped
        const bool wraps = widget->hasHeightForWidth();
        if (wraps ? widget->heightForWidth(widget->width()) > widget->height()
                  : widget->sizeHint().width() > widget->width())
            faults << "cut off: " + captions.back();
    }
    for (const QString& caption : captions) {
        if (caption.contains(word) && !caption.contains(Marker::mark) && !caption.contains(neverTranslated))
            faults << "untranslated: " + caption;
        if (const QKeySequence letter = QKeySequence::mnemonic(caption); !letter.isEmpty() && letters.contains(letter))
            faults << "shared letter: " + caption;
        letters << QKeySequence::mnemonic(caption);
    }
    for (QWidget* stop : tabStops(window))
        if (nameOf(stop).isEmpty())
            faults << QString("unnamed: ") + stop->metaObject()->className();
    return faults;
}

/// A text that has just changed is cut off until the layouts around it have followed.
QString lastingFaultsIn(QWidget* window) {
    QStringList faults = faultsIn(window);
    for (int look = 0; look < 10 && !faults.empty(); ++look)
        faults = faultsIn(window);
    return faults.join('\n');
}

#define QFAULTLESS(window) QCOMPARE(lastingFaultsIn(window), "")

} // namespace

/// What a person expects of any desktop program.
class HabitsTest : public QObject {
    Q_OBJECT

private slots:
    void everyScreenWorksInASmallWindowWithLongVersions() {
        TestServer server({"maxmemory 3mb"});
        for (int age = 0; age < 300; ++age) {
            const QByteArray hash = QCryptographicHash::hash(QByteArray::number(age), QCryptographicHash::Sha1).toHex();
            server.fill({.prefix = "frag:" + hash.toStdString() + ':', .count = 20, .idle = age * 600});
        }
        const Marker marker;
        Desk desk;
        desk.window.resize(1024, 640);
        desk.click("moreOptions");
        QFAULTLESS(&desk.window);
        desk.connectTo(server.target());
        for (const Qt::Key page : {Qt::Key_6, Qt::Key_5, Qt::Key_4, Qt::Key_3, Qt::Key_2, Qt::Key_1}) {
            QTest::keyClick(desk.window.windowHandle(), page, Qt::ControlModifier);
            QCOMPARE(desk.find<QTabBar>()->currentIndex(), page - Qt::Key_1);
            QFAULTLESS(&desk.window);
        }
        for (const auto open : {&Requests::openLayoutEditor, &Requests::openRules, &Requests::askWhichIsDeployed}) {
            emit(desk.window.requests().*open)();
            QFAULTLESS(desk.find<QDialog>());
            desk.find<QDialog>()->reject();
        }
        desk.controller.startDemo();
        waitFor([&] { return desk.controller.dashboard()->picture() != nullptr; });
        emit desk.window.requests().openSizing();
        QFAULTLESS(&desk.window);
        QCOMPARE(desk.window.size(), QSize(1024, 640));
    }

    void tabFollowsTheReadingOrder() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        server.fill({.prefix = "frag:v3:", .ttl = 0});
        Desk desk;
        const auto order = [&](const QString& first) {
            QStringList names;
            std::ranges::transform(tabStops(&desk.window), std::back_inserter(names), nameOf);
            std::ranges::rotate(names, std::ranges::find(names, first));
            return names.join('|').remove(QRegularExpression(" · [^|]*"));
        };
        QCOMPARE(order("Start"),
                 "Start|Address|User, for an ACL|Password|Name, to save it|No colour|Read-only|TLS, SSH and Sentinel "
                 "options|Test|Save|Connect|Start the demo|Work out maxmemory without a server|Not connected");
        desk.connectTo(server.target());
        QCOMPARE(order("Overview"),
                 "Overview|Edit the layout|Rules…|1 more finding|Purge 2 dead generations|Show the whole "
                 "story|Memory over time|Generations|" +
                     server.address());

        // Coming back to the overview must not put a stray Space on the purge button.
        desk.choose("Sizing");
        desk.find<QLineEdit>("Headroom")->setFocus();
        desk.choose("Overview");
        QVERIFY(qobject_cast<QPushButton*>(desk.window.focusWidget()) == nullptr);
    }

    void theWindowRemembersHowItWasLeft() {
        TestServer server({"requirepass MARKER"});
        server.fillUsual();
        Desk desk;
        desk.window.resize(1000, 620);
        desk.connectTo({.port = server.port(), .password = "MARKER"});
        desk.click("Show up to 6 h");
        desk.choose("Dark");
        desk.choose("Quit");
        QVERIFY(!desk.window.isVisible() && theme().dark);

        MainWindow again;
        QCOMPARE(again.height(), 620);
        QCOMPARE(again.findChild<OverviewPage*>()->findChild<RangePicker*>()->seconds(), 6 * 3600);
        QCOMPARE(WindowSettings().themeMode(), Theme::Mode::Dark);
        QCOMPARE(WindowSettings().lastTarget(), server.target().url());
        QVERIFY(!desk.everything().contains("MARKER"));
    }

    void connectingDoesNotPointASavedNameElsewhere() {
        const TestServer first;
        const TestServer second;
        Desk desk;
        desk.type("Address", first.address());
        desk.type("Name, to save it", "production");
        desk.click("connect");
        desk.choose("Connect to another server…");
        desk.type("Address", second.address());
        desk.click("connect");
        QCONTAINS(desk.text("connectProblem"), "production is saved for " + first.target().url());
        QCOMPARE(SettingsStore().connections().value().at(0).target.port, first.port());
        desk.click("save");
        QCOMPARE(SettingsStore().connections().value().at(0).target.port, second.port());
    }

    void optionsDoNotFollowAPersonToAnotherServer() {
        const TestServer meant;
        const TestServer other;
        Desk desk;
        Controller controller(desk.window, [](Rules& rules) { rules.accepted = rules.ignoreReplicas = true; });
        for (const TestServer* server : {&meant, &other, &meant}) {
            controller.connectTo({server->target()});
            waitFor([&] { return controller.dashboard()->picture() != nullptr; });
            QCOMPARE(controller.dashboard()->rules.accepted, server == &meant);
            QCOMPARE(controller.dashboard()->rules.ignoreReplicas, server == &meant);
        }
    }

    void theManualIsBuiltInAndAVersionCanBeCopied() {
        TestServer server;
        server.fillUsual();
        Desk desk;
        desk.connectTo(server.target());
        desk.chooseInRow("v2", "Copy the version");
        QCOMPARE(QApplication::clipboard()->text(), "v2");
        desk.choose("Manual");
        desk.find<QListWidget>("Topics")->setCurrentRow(2);
        auto* page = desk.find<QTextBrowser>();
        QCONTAINS(page->toPlainText(), "the highest is the dead one");
        desk.find<QListWidget>("Topics")->setCurrentRow(0);
        page->setSource(QUrl("purging.md#when-idle-times-lie"));
        QTRY_COMPARE(page->cursorForPosition({30, 5}).block().text(), "When idle times lie");
    }
};

QTEST_MAIN(HabitsTest)
#include "habits_test.moc"
