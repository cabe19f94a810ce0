#include "core/base/wait.h"
#include "core/history/archive.h"
#include "core/settings/store.h"
#include "tests/gui/desk.h"
#include "tests/support/cli.h"
#include "tests/support/databases.h"

#include <QCheckBox>
#include <QJsonArray>

using namespace tidemark;

namespace {

constexpr int hour = 3600;
constexpr int day = 24 * hour;

/// Its keys were last used evenly between two moments, in seconds before now.
void fillLife(TestServer& server, const Bytes& prefix, int from, int to, int ttl = 7 * day) {
    constexpr int steps = 200;
    for (int step = 0; step < steps; ++step) {
        const int idle = to + (from - to) * step / (steps - 1);
        server.fill({.prefix = prefix + std::to_string(step) + ':',
                     .count = 5,
                     .idle = idle,
                     .valueBytes = 4000,
                     .ttl = ttl > 0 ? ttl - idle : 0});
    }
}

void openCold(Desk& desk, const TestServer& server) {
    desk.controller.connectTo({server.target()});
    waitFor([&] {
        return desk.controller.dashboard()->picture() != nullptr && desk.controller.dashboard()->picture()->isCounted();
    });
}

} // namespace

/// What somebody sees who arrives with nothing set up.
class FirstScreenTest : public QObject {
    Q_OBJECT

private slots:
    void aFullServerShowsItsPastAndRecoversInTwoClicks() {
        TestServer server;
        fillLife(server, "shop:v1:page:", 48 * hour, 30 * hour);
        fillLife(server, "shop:v2:page:", 30 * hour, 5 * hour);
        fillLife(server, "shop:v3:page:", 5 * hour, 0);
        server.run({"CONFIG", "SET", "maxmemory", std::to_string(server.info().usedMemory.value() - 200'000)});
        const CliResult text = cli({"status", server.address()});
        QCONTAINS(text.out, "shop:{version}:{key} (proposed)");
        QCOMPARE(status(server.address())["layouts"][0]["proposed"], true);
        QCOMPARE(cli({"purge", server.address(), "--yes"}).status, 2);

        Desk desk;
        openCold(desk, server);
        QTRY_CONTAINS(desk.verdict(), "passed the red line about");
        QCONTAINS(desk.verdict(), "proposed layout");
        QCONTAINS(desk.text("chartNote"), "only keys that still exist");
        const Stack stack = desk.find<MemoryChart>()->stack();
        QCOMPARE(stack.events.size(), 3U);
        QVERIFY(std::abs((unixNow() - stack.events[1].unixTime) / (30 * hour) - 1) < 0.1);
        desk.snap("first-full");
        desk.openTab("Findings");
        QCOMPARE(std::ranges::count_if(desk.window.findChildren<QLabel*>("fix"), &QWidget::isVisible), 1);
        desk.snap("first-findings");

        desk.click("cardPurge");
        QCONTAINS(desk.text("confirm"), "Accept and purge 2,000 keys");
        desk.snap("review");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 2,000 keys");
        server.run({"SET", "accepted", "again"});
        QVERIFY(SettingsStore().load(server.target()).value().accepted);
        desk.controller.leave();
        const Archive stored =
            readArchive(historyPath(server.target()), SettingsStore().load(server.target()).value().scheme).value();
        QVERIFY(!stored.points.empty() && stored.points.front().point.unixTime > unixNow() - hour &&
                stored.events.empty());
    }

    void theReviewAsksOfEachLayoutAndRemembersANo() {
        TestServer server({"maxmemory 32mb"});
        fillThreeDatabases(server);
        for (const char* name : {"page:", "user:"}) {
            server.fill({.prefix = name + Bytes("v1:") + name, .idle = hour, .ttl = 0});
            server.fill({.prefix = name + Bytes("v2:") + name, .ttl = 0});
        }
        Desk desk;
        openCold(desk, server);
        QTRY_COMPARE_WITH_TIMEOUT(desk.controller.dashboard()->picture()->plan.doomed.size(), 2U, patienceMillis);
        desk.click("purge");
        QCONTAINS(desk.text("confirm"), "600 keys");
        for (QCheckBox* accept : desk.window.findChildren<QCheckBox*>("acceptLayout")) {
            if (accept->text().startsWith("blog"))
                accept->click();
            if (accept->text().startsWith("page"))
                accept->parentWidget()->findChild<QCheckBox*>("isCache")->click();
        }
        desk.snap("review-several");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 400 keys");
        QCOMPARE(server.count("user:v1:"), 100);
        QCOMPARE(server.info().database(2).keys, 500);
        QCOMPARE(SettingsStore().load(server.target().inDatabase(2)).value().declined.size(), 1U);
        QVERIFY(!desk.shows("acceptProposal"));
    }

    void aLaptopOpensOnItsKeyspaceAndIsSweptByKeyboard() {
        TestServer server;
        server.fill({.prefix = "quote:", .count = 4000, .idle = 41 * day, .valueBytes = 4000, .ttl = 0});
        server.fill({.prefix = "quote:7:draft:", .count = 300, .idle = 41 * day, .valueBytes = 4000, .ttl = 0});
        server.fill({.prefix = "hint:", .count = 1000, .idle = 2 * hour, .valueBytes = 2000});
        Desk desk;
        openCold(desk, server);
        auto* patterns = desk.find<PatternList>();
        QTRY_VERIFY_WITH_TIMEOUT(desk.controller.dashboard()->inventory->walked, patienceMillis);
        QCONTAINS(desk.verdict(), "has not been used for over 30 days, and never expires");
        patterns->setFocus();
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Right, Qt::Key_Down})
            QTest::keyClick(patterns, key);
        QCOMPARE(patterns->currentItem()->text(3), "4,000");
        desk.snap("keyspace");
        QTest::keyClick(patterns, Qt::Key_Return);
        QTRY_CONTAINS(desk.text("sweepStatus"), "nothing would go");
        desk.find<QCheckBox>("isCache")->click();
        QCONTAINS(desk.text("confirm"), "Delete 4,000 keys");
        desk.snap("sweep");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 4,000 keys of quote:*");
        QCOMPARE(server.count(), 1300);
        QTRY_COMPARE_WITH_TIMEOUT(desk.controller.dashboard()->inventory->total().keys.value, 1300.0, patienceMillis);
    }

    void underLfuTheReviewKeepsTheWarmOne() {
        TestServer server({"maxmemory 64mb", "maxmemory-policy volatile-lfu"});
        server.fill({.prefix = "site:v1:", .ttl = 600, .counter = 0});
        server.fill({.prefix = "site:v2:"});
        Desk desk;
        openCold(desk, server);
        desk.click("purge");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 100 keys of v1");
    }

    void choosingAnotherServerLeavesThisOneConnected() {
        TestServer server({"maxmemory 197029584"});
        server.fillUsual();
        Desk desk;
        desk.connectTo(server.target());
        desk.choose("Connect to another server…");
        desk.click("back");
        QCOMPARE(desk.states(), "v1=Dead v2=Dead v3=Current");

        desk.openTab("Sizing");
        QCOMPARE(desk.text("Present limit"), "188 MB");
        QCOMPARE(desk.text("recommendation"), "Recommended: keep 188 MB");
        QCOMPARE(desk.find<QPushButton>("apply")->property("role"), "");
    }
};

QTEST_MAIN(FirstScreenTest)
#include "first_screen_test.moc"
