#include "core/settings/store.h"
#include "tests/gui/desk.h"
#include "tests/support/cli.h"

#include <QClipboard>
#include <QComboBox>
#include <QTreeWidget>

using namespace tidemark;

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void oneClickPurgesTheProductionCase() {
        TestServer server({"maxmemory 384mb", "requirepass MARKER"});
        server.fill({.prefix = "frag:v41:", .count = 27'209, .idle = 1440, .valueBytes = 5100, .ttl = 518'400});
        server.fill({.prefix = "frag:v42:", .count = 18'402, .idle = 780, .valueBytes = 6100, .ttl = 604'800});
        server.fill({.prefix = "frag:v43:", .count = 9000, .valueBytes = 5700, .ttl = 604'800});
        server.fill({.prefix = "session:", .count = 900, .idle = 5000, .valueBytes = 900});
        const Traffic traffic(server.socket(), "frag:v43:", 200);
        Desk desk;
        desk.type("Address", server.address());
        desk.snap("start");
        desk.click("connect");
        QTRY_CONTAINS(desk.text("connectProblem"), "needs a password");
        desk.snap("start-error");
        desk.type("Password", "MARKER");
        desk.click("connect");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v41=Dead v42=Dead v43=Current", patienceMillis);
        QTRY_VERIFY_WITH_TIMEOUT(desk.controller.dashboard()->picture()->keyspace.walked, patienceMillis);
        QCONTAINS(desk.verdict(), "over the red line");

        const Stack stack = desk.find<MemoryChart>()->stack();
        QCOMPARE(stack.layers.size(), 4U);
        for (const Stack::Layer& layer : std::span(stack.layers).subspan(1)) {
            const auto truth = static_cast<double>(server.memoryUsage("frag:" + layer.look.name.toStdString()));
            QVERIFY(std::abs(layer.bytes.back() / truth - 1) < 0.02);
        }

        QCONTAINS(desk.text("purge"), "Review and purge");
        desk.click("editLayout");
        QCOMPARE(desk.find<QTreeWidget>("What the layout catches")->topLevelItem(0)->text(0), "v41");
        desk.snap("layout");
        desk.click("confirm");
        QCOMPARE(server.count(), 55'511);
        QTRY_CONTAINS(desk.text("purge"), "Purge 2 dead generations");
        desk.snap("over-the-line");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 45,611 keys");
        QCOMPARE(server.count("frag:v43:"), 9000);
        QCOMPARE(server.count(), 9900);
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v43=Current", patienceMillis);
        desk.snap("purged");
        desk.click("offer");
        QTRY_CONTAINS(desk.verdict(), "All is well");
        desk.openTab("Purges");
        QCONTAINS(desk.text("purgeTotal"), "45,611 keys");
        desk.snap("purges");
        QVERIFY(!desk.everything().contains("MARKER") && !desk.window.windowTitle().contains("MARKER"));
    }

    void cancelStopsAPurge() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 100'000, .idle = 3600, .valueBytes = 10});
        server.fill({.prefix = "frag:v2:", .count = 200});
        const Relay slow(server.port(),
                         {.tap = [](BytesView sent) { QTest::qSleep(sent.contains("UNLINK") ? 30 : 1); }});
        Desk desk;
        desk.connectTo(slow.target());
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Deleting");
        desk.snap("purging");
        desk.click("offer");
        QTRY_CONTAINS(desk.verdict(), "cancelled");
        QVERIFY(server.count("frag:v1:") > 0);
        QVERIFY(desk.controller.dashboard()->report.value().removedKeys() <= 100'000 - server.count("frag:v1:"));
    }

    void rowActions() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        server.fill({.prefix = "frag:v4:", .count = 30, .idle = 20});
        server.fill({.prefix = "frag:v0:", .count = 5, .idle = 9000});
        server.put("frag:v0:lock:a", 9000);
        Desk desk;
        desk.connectTo(server.target());
        desk.chooseInRow("v1", "Pin v1");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v0=Dead v1=Pinned v2=Dead v3=Current v4=Live", patienceMillis);
        desk.snap("states");
        QCOMPARE(status(server.address()).entry("v1")["state"], "pinned");
        desk.chooseInRow("v0", "Purge v0");
        QTRY_CONTAINS(desk.verdict(), "Removed 5 keys of v0");
        QCOMPARE(server.count("frag:v2:"), 200);

        desk.chooseInRow("v4", "Purge v4…");
        QCONTAINS(desk.text("forceWarning"), "Still in use: v4");
        QTest::keyClick(desk.find<QDialog>(), Qt::Key_Return);
        QTRY_VERIFY(!desk.shows("forceWarning"));
        QVERIFY(!desk.controller.dashboard()->purging);
        desk.chooseInRow("v3", "Purge all but v3…");
        QCOMPARE(desk.find<QDialog>()->focusWidget()->property("text"), "Cancel");
        desk.snap("all-but");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 230 keys");
        QCOMPARE(server.count(), 421);
    }

    void pointsOutAStaleCurrent() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        Desk desk;
        desk.connectTo(server.target());
        desk.chooseInRow("v2", "Mark v2 as current");
        QTRY_CONTAINS(desk.verdict(), "v2 is named as current, but v3 has replaced it");
        desk.snap("stale-current");
        desk.click("offer");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Dead v3=Current", patienceMillis);
    }

    void aFullServerWithNothingDeadStillOffersAnAction() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 2000, .idle = 600, .valueBytes = 5000});
        server.run({"CONFIG", "SET", "maxmemory", "10mb"});
        Desk desk;
        desk.connectTo(server.target());
        QCONTAINS(desk.verdict(), "refusing writes");
        desk.snap("full");
        desk.click("offer");
        QTest::keyClick(desk.find<QComboBox>(), Qt::Key_End);
        desk.snap("which-is-deployed");
        desk.click("confirm");
        QTRY_COMPARE_WITH_TIMEOUT(server.count(), 0, patienceMillis);
    }

    void oneClickSettlesUnreachableReplicas() {
        TestServer primary({"maxmemory 64mb"});
        TestServer replica({"replica-announce-ip replica.invalid"});
        replica.replicate(primary);
        primary.fillUsual();
        Desk desk;
        desk.connectTo(primary.target());
        QCOMPARE(desk.states(), "v1=Unsure v2=Unsure v3=Unsure");
        desk.snap("unsure");
        QCONTAINS(desk.text("offer"), "does not read from replicas");
        desk.click("offer");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Dead v3=Current", patienceMillis);
        QVERIFY(SettingsStore().load(primary.target()).value().ignoreReplicas);
    }

    void chartsByPrefixAndProposesLayouts() {
        TestServer server;
        server.fill({.prefix = "shop:6:product:", .count = 900, .idle = 3600, .valueBytes = 3000});
        server.fill({.prefix = "shop:7:product:", .count = 700, .valueBytes = 3000});
        server.fill({.prefix = "views/a1b2c3d/products/", .count = 300, .valueBytes = 2000});
        server.fill({.prefix = "user:", .count = 500, .valueBytes = 2000});
        Desk desk;
        desk.connectTo(server.target());
        QCONTAINS(desk.verdict(), "No generation matches");
        QCONTAINS(desk.find<MemoryChart>()->accessibleDescription(), "shop:…");
        desk.find<QPushButton>("acceptProposal");
        desk.snap("proposals");
        desk.click("Accept shop:{version:int}:{key}");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "6=Dead 7=Current", patienceMillis);
        desk.snap("no-limit");
        QCOMPARE(cli({"purge", server.address(), "--yes", "--json"})["removed_keys"], 900);

        desk.click("giveLimit");
        desk.type("Limit to measure against", "1,500 MB");
        QVERIFY(!desk.window.findChild<QPushButton*>("confirm")->isEnabled());
        desk.snap("rules");
        desk.type("Limit to measure against", "2 MB");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "over the red line");
        QCOMPARE(server.info().maxMemory, 0);
    }

    void theEditorShowsWhatItCatchesAsOneTypes() {
        TestServer server;
        server.fill({.prefix = "app:<b>blue</b>:"});
        Desk desk;
        desk.connectTo(server.target());
        desk.click("editLayout");
        desk.type<QPlainTextEdit>("layouts", "app:{ver}");
        QCONTAINS(desk.text("layoutStatus"), "only placeholders");
        desk.type<QPlainTextEdit>("layouts", "app:{version}:{key}");
        QCONTAINS(desk.text("layoutStatus"), "catches none");
        desk.type<QPlainTextEdit>("layouts", "app:{version:any}:{key}");
        const QTreeWidgetItem* first = desk.find<QTreeWidget>("What the layout catches")->topLevelItem(0);
        QCONTAINS(first->text(1), "100 keys");
        QCONTAINS(first->toolTip(2), "&lt;b&gt;blue");
        desk.click("confirm");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "<b>blue</b>=Current", patienceMillis);
        for (const QLabel* label : desk.window.findChildren<QLabel*>())
            QVERIFY(label->textFormat() == Qt::PlainText || label->text().isEmpty());
    }

    void theCalculatorWorksWithoutAServerAndAppliesWithOne() {
        Desk desk;
        desk.openTab("Sizing");
        desk.snap("sizing-empty");
        desk.type("Keys per generation", "32269");
        desk.type("Average key size", "5.7 KB");
        desk.type("Present limit", "512mb");
        QCOMPARE(desk.text("recommendation"), "Recommended: 768 MB");
        QCONTAINS(desk.text("sizingVerdict"), "512 MB is tight");
        desk.click("Copy the lines for redis.conf");
        QCOMPARE(QApplication::clipboard()->text(), "maxmemory 768mb\n");
        desk.snap("sizing-offline");

        TestServer server({"maxmemory 16mb"});
        server.fill({.prefix = "frag:v1:", .count = 2000, .valueBytes = 5000});
        desk.connectTo(server.target());
        desk.openTab("Sizing");
        QCOMPARE(desk.find<QLineEdit>("Keys per generation")->text(), "2,000");
        QCONTAINS(desk.text("sizingVerdict"), "too small");
        desk.type("New maxmemory", "4mb");
        QCONTAINS(desk.text("applyStatus"), "would refuse writes");
        QVERIFY(!desk.window.findChild<QPushButton*>("apply")->isEnabled());
        desk.type("New maxmemory", "48 MB");
        QCONTAINS(desk.text("apply"), "16 MB → 48 MB");
        desk.snap("sizing");
        desk.click("apply");
        QTRY_CONTAINS(desk.text("applyStatus"), "It is in the config file");
        QCOMPARE(server.info().maxMemory, 48 << 20);
        desk.type("Keys per generation", "100k");
        QCOMPARE(desk.text("New maxmemory"), "1536mb");
        emit desk.window.requests().editRules([](Rules& rules) { rules.limit = 1 << 30; });
        desk.openTab("Overview");
        QTRY_CONTAINS(desk.verdict(), "Your limit of 1 GB is above the server's maxmemory of 48 MB");
    }

    void aSilentLinkIsStaleAndLeavesAGap() {
        TestServer server({"maxmemory 4mb"});
        server.fillUsual();
        Relay link(server.port());
        Desk desk;
        link.setSilent(true);
        desk.controller.connectTo({link.target()});
        QCONTAINS(desk.verdict(), "Connecting");
        desk.snap("connecting");
        link.setSilent(false);
        desk.connectTo(link.target());
        link.setSilent(true);
        QTRY_CONTAINS(desk.verdict(), "did not answer");
        QVERIFY(!desk.shows("purge"));
        desk.snap("stale");
        link.setSilent(false);
        QTRY_VERIFY_WITH_TIMEOUT(desk.shows("purge"), patienceMillis);
        QCOMPARE(std::ranges::count(std::span(desk.find<MemoryChart>()->stack().points).subspan(1), true,
                                    &Timeline::Point::afterGap),
                 1);
    }

    void aReadOnlyConnectionAndAnEmptyDatabase() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        Desk desk;
        desk.connectTo({.port = server.port(), .readOnly = true});
        QVERIFY(desk.shows("purge") && !desk.window.findChild<QPushButton*>("purge")->isEnabled());
        emit desk.window.requests().editRules([](Rules& rules) { rules.accepted = false; });
        desk.connectTo({.port = server.port(), .database = 1});
        QCONTAINS(desk.verdict(), "Database 0 has 620 keys");
        desk.snap("empty");
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
