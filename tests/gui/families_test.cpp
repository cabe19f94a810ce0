#include "core/history/stack.h"
#include "tests/gui/desk.h"
#include "tests/support/databases.h"

#include <QTableView>

using namespace tidemark;

/// The window on a server with several applications.
class FamiliesTest : public QObject {
    Q_OBJECT

private slots:
    void oneButtonCoversEveryAcceptedDatabase() {
        TestServer server({"maxmemory 16mb"});
        fillThreeDatabases(server);
        Desk desk;
        desk.connectTo(server.target(), withLayout("shop:{version}:{key}"));
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Current", patienceMillis);
        emit desk.window.requests().editRulesIn(2, withLayout("blog:{version}:{key}"));
        QTRY_CONTAINS(desk.text("purge"), "Purge 2 dead generations in 2 databases");
        desk.snap("databases");
        desk.chooseInRow("v7", "Pin v7");
        QTRY_CONTAINS(desk.text("purge"), "Purge 1 dead generation ·");
        desk.chooseInRow("v7", "Unpin v7");
        QTRY_CONTAINS(desk.text("purge"), "in 2 databases");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 600 keys");
        QCOMPARE(server.info().database(2).keys, 200);
        QCOMPARE(server.info().database(5).keys, 400);
        QVERIFY(std::ranges::none_of(desk.controller.dashboard()->timeline.events(),
                                     [](const Event& event) { return event.kind == Event::Kind::Deploy; }));
    }

    void thirtyPoolsFoldAwayAndShareOneDeadLayer() {
        TestServer server({"maxmemory 32mb"});
        for (int pool = 0; pool < 30; ++pool) {
            const Bytes name = "pool" + std::to_string(pool);
            server.fill({.prefix = name + ":v2:", .valueBytes = 1000 + 200 * pool});
            server.fill({.prefix = name + ":v1:", .idle = pool < 3 ? 3600 : 30, .valueBytes = pool < 3 ? 9000 : 500});
        }
        Desk desk;
        desk.connectTo(server.target(), withLayout("{scope}:{version}:{key}"));
        QTRY_CONTAINS(desk.text("purge"), "Purge 3 dead generations");
        auto* table = desk.find<QTableView>("generations");
        QTRY_COMPARE_WITH_TIMEOUT(table->model()->rowCount(), 30 + 3 * 2 + 1, patienceMillis);
        const Dashboard& dashboard = *desk.controller.dashboard();
        const Stack stack = stackOf(dashboard.timeline, *dashboard.picture(), 0);
        QVERIFY(stack.layers.size() <= Stack::mostLayers);
        QCOMPARE(stack.layers.back().look.name, "dead");
        QVERIFY(stack.layers.back().bytes.back() > 300 * 9000);
        desk.snap("pools");
        table->setCurrentIndex(table->model()->index(0, 0));
        QTest::keyClick(table, Qt::Key_Return);
        QCOMPARE(table->model()->rowCount(), 30 + 2 * 2 + 1);
    }

    void proposalsOfEveryDatabaseAreAcceptedOneByOne() {
        TestServer server({"maxmemory 16mb"});
        fillThreeDatabases(server);
        Desk desk;
        desk.connectTo(server.target());
        QTRY_COMPARE_WITH_TIMEOUT(desk.controller.dashboard()->proposals.size(), 2U, patienceMillis);
        desk.snap("proposals");
        desk.click("acceptProposal");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Current", patienceMillis);
        desk.click("acceptProposal");
        QTRY_CONTAINS(desk.text("purge"), "in 2 databases");
        QVERIFY(!desk.shows("acceptProposal"));
    }
};

QTEST_MAIN(FamiliesTest)
#include "families_test.moc"
