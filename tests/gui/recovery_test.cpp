#include "core/settings/store.h"
#include "tests/gui/desk.h"

#include <QCheckBox>
#include <QTreeWidget>

using namespace tidemark;

/// What the window offers on servers that hold more than cache.
class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    void takingEveryOfferRemovesOnlyDeadCache() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 2000, .idle = 3600, .valueBytes = 5000});
        server.fill({.prefix = "frag:v2:"});
        server.fill({.prefix = "user:v1:", .count = 500, .idle = 3600, .ttl = 0});
        server.fill({.prefix = "user:v2:", .ttl = 0});
        server.fill({.prefix = "frag:v1:session:", .idle = 3600});
        server.run({"XADD", "frag:v1:events", "*", "order", "1"});
        server.age("frag:v1:events", 3600);
        server.run({"CONFIG", "SET", "maxmemory", "8mb"});
        Desk desk;
        desk.connectTo(server.target(), [](Rules& rules) {
            rules.scheme.layouts.push_back(Layout::parse("user:{version}:{key}").value());
            rules.accepted = true;
        });
        QCONTAINS(desk.verdict(), "refusing writes");
        desk.snap("mixed");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 2,000 keys");
        desk.click("offer");
        QTRY_CONTAINS(desk.text("offer"), "keys with no TTL");
        desk.click("offer");
        QCONTAINS(desk.find<QTreeWidget>("Keys with no TTL")->topLevelItem(0)->text(3), "user:v1:");
        QCOMPARE(desk.text("confirm"), "Keep these keys");
        desk.snap("no-ttl");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "There is nothing to purge");
        QVERIFY(!desk.shows("purge"));
        QCOMPARE(server.count(), 801);
    }

    void theQuestionIsAskedOnce() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v1:", .idle = 3600, .ttl = 0});
        server.fill({.prefix = "frag:v3:", .ttl = 0});
        Desk desk;
        desk.connectTo(server.target());
        QVERIFY(!desk.shows("purge"));
        desk.click("offer");
        QVERIFY(!desk.find<QCheckBox>("isCache")->isChecked());
        desk.find<QCheckBox>("isCache")->click();
        QCOMPARE(desk.text("confirm"), "Delete 100 keys");
        desk.snap("no-ttl-ticked");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 100 keys");

        server.fill({.prefix = "frag:v2:", .idle = 3600, .ttl = 0});
        desk.connectTo(server.target(), [](Rules&) {});
        desk.click("purge");
        QTRY_COMPARE_WITH_TIMEOUT(server.count(), 100, patienceMillis);
    }

    void aRollbackWhileTheDialogIsOpen() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        Desk desk;
        desk.connectTo(server.target());
        desk.chooseInRow("v3", "Purge all but v3…");
        const Traffic back(server.target(), "frag:v2:");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Spared v2");
        QCOMPARE(server.count("frag:v2:"), 200);
    }

    void theTableAgreesWithAPurgeThatARollbackStopped() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v1:", .count = 50'000, .idle = 3600, .valueBytes = 10});
        server.fill({.prefix = "frag:v2:", .count = 200});
        std::atomic<bool> deleting = false;
        const Relay slow(server.port(), {.tap = [&](BytesView sent) {
                             if (sent.contains("UNLINK") && !deleting.exchange(true)) {
                                 Commands reads;
                                 for (int i = 0; i < 50'000; i += 5000)
                                     reads.add({"GET", "frag:v1:" + std::to_string(i)});
                                 Connection(server.target(), {}).call(reads);
                             }
                         }});
        Desk desk;
        desk.connectTo(slow.target());
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "The purge stopped");
        QVERIFY(!desk.shows("purge"));
        QTRY_CONTAINS(desk.states(), "v1=Live");
        QVERIFY(!desk.shows("purge"));
    }

    void aPinFromAnotherWindowCountsAtOnce() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        Desk desk;
        desk.connectTo(server.target());
        QVERIFY(SettingsStore().edit(server.target(), [](Rules& rules) { rules.pinned = {"v1"}; }));
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 200 keys");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Pinned v3=Current", patienceMillis);
    }

    void underLfuTheOneWarmGenerationIsOffered() {
        TestServer server({"maxmemory 64mb", "maxmemory-policy volatile-lfu"});
        server.fill({.prefix = "frag:v1:", .ttl = 600, .counter = 0});
        server.fill({.prefix = "frag:v2:"});
        Desk desk;
        desk.connectTo(server.target());
        QCOMPARE(desk.text("purge"), "Purge all but v2…");
        desk.snap("lfu");
        desk.click("purge");
        desk.click("confirm");
        QTRY_CONTAINS(desk.verdict(), "Removed 100 keys of v1");
    }

    void aStrayKeyIsNoReasonToGoByUse() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v3:", .idle = 900});
        server.put("frag:1234567:health", 0);
        Desk desk;
        desk.connectTo(server.target(), [](Rules& rules) { rules = {.accepted = true, .current = {"v3"}}; });
        QCONTAINS(desk.verdict(), "All is well");
        QVERIFY(!desk.shows("offer"));
    }
};

QTEST_MAIN(RecoveryTest)
#include "recovery_test.moc"
