#include "core/history/purge_log.h"
#include "core/settings/store.h"
#include "tests/gui/desk.h"
#include "tests/support/cli.h"
#include "tests/support/test_cluster.h"

#include <QDeadlineTimer>

using namespace tidemark;

namespace {

QString rowsOf(Desk& desk) {
    QStringList rows;
    for (QTreeWidgetItemIterator row(desk.find<QTreeWidget>("Servers")); *row != nullptr; ++row)
        rows << (*row)->text(0) + ": " + (*row)->text(1).section(QRegularExpression("[,:.]"), 0, 0);
    return rows.join('|');
}

void clickRow(Desk& desk, const QString& name, int column) {
    auto* list = desk.find<QTreeWidget>("Servers");
    const QModelIndex index = list->indexFromItem(list->findItems(name, Qt::MatchExactly).value(0), column);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(index).center());
}

} // namespace

/// Several servers: at a glance, and through a night with nobody there.
class ServersTest : public QObject {
    Q_OBJECT

private slots:
    void theWorstComesFirstAndOnlyTheOneOnScreenIsPurged() {
        TestServer calm({"maxmemory 64mb"});
        calm.fill({.prefix = "frag:v1:"});
        TestServer full;
        full.fillUsual();
        full.run({"CONFIG", "SET", "maxmemory", "1mb"});
        TestServer locked({"requirepass MARKER"});
        TestServer left;
        Desk desk;
        for (const auto& [name, server] :
             {std::pair{"calm", &calm}, {"full", &full}, {"locked", &locked}, {"left", &left}})
            QCOMPARE(
                cli(QStringList{"connections", "add", name, server->address(), "--layout", "frag:{version}:{key}"} +
                    (server == &left ? QStringList{"--no-background"} : QStringList()))
                    .status,
                0);
        desk.controller.watchSavedServers();
        desk.controller.connectTo(SettingsStore().connections().value().front());
        QVERIFY(QTest::qWaitForWindowActive(&desk.window));
        QTRY_VERIFY(desk.find<QTabBar>()->isTabVisible(desk.find<QTabBar>()->count() - 1));
        QTest::keyClick(&desk.window, Qt::Key_7, Qt::ControlModifier); // the hidden Nodes page takes no number
        QCOMPARE(desk.find<QTabBar>()->tabText(desk.find<QTabBar>()->currentIndex()), "Servers");
        QTRY_COMPARE_WITH_TIMEOUT(rowsOf(desk),
                                  "full: Redis is full and is refusing writes|calm: All is well|left: Not "
                                  "watched|locked: Open it to enter its password",
                                  patienceMillis);
        desk.snap("servers");
        QVERIFY(!desk.find<QTabBar>()->tabIcon(desk.find<QTabBar>()->currentIndex()).isNull());
        QCOMPARE(left.info().clients, 1);
        QCOMPARE(full.infoField("cmdstat_unlink"), "");

        clickRow(desk, "left", 7);
        QTRY_CONTAINS(rowsOf(desk), "left: Database 0 is empty");
        clickRow(desk, "full", 1);
        QCONTAINS(desk.text("purge"), "Purge 2 dead generations on full");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 500 keys");
        QCOMPARE(calm.count(), 100);
    }

    void watchKeepsThreeServersUnderTheirRedLinesThroughTenDeploysAndARollback() {
        constexpr int pages = 600;
        const QStringList limit{"maxmemory 16mb"};
        TestServer first(limit);
        TestServer second(limit);
        TestCluster cluster(false, [](quint16) { return QStringList{"maxmemory 9mb"}; });
        const std::vector nodes{&first, &second, &cluster.node(0), &cluster.node(1), &cluster.node(2)};
        Desk desk;
        for (const auto& [name, server] :
             {std::pair{"first", &first}, {"second", &second}, {"cluster", &cluster.node(0)}})
            QCOMPARE(cli({"connections", "add", name, server->address(), "--layout", "frag:{version}:{key}",
                          "--quiet-for", "2s"})
                         .status,
                     0);
        Cli watch({"watch", "--purge"});

        // Three generations fit under the red line, and five do not fit at all.
        const auto countOf = [&](const Bytes& prefix) {
            return first.count(prefix) + second.count(prefix) + cluster.count(prefix);
        };
        const auto serve = [&](const Bytes& prefix) {
            const Fill keys{.prefix = prefix, .count = pages, .valueBytes = 5000};
            first.fill(keys);
            second.fill(keys);
            cluster.fill(keys);
        };
        for (const int version : {1, 2, 3, 4, 5, 6, 5, 7, 8, 9, 10, 11}) {
            const Bytes prefix = "frag:v" + std::to_string(version) + ":page:";
            serve(prefix);
            for (const QDeadlineTimer patience(patienceMillis);
                 countOf("frag:") > 3 * pages || watch.output().count("connected") < 3; serve(prefix)) {
                QVERIFY2(!patience.hasExpired(), qPrintable(watch.output().right(900)));
                QTest::qWait(200);
                QCOMPARE(countOf(prefix), 3 * pages);
                for (TestServer* node : nodes)
                    QVERIFY(node->info().usedMemory.value() * 4 < node->info().maxMemory.value() * 3);
            }
        }
        QTRY_COMPARE_WITH_TIMEOUT(watch.output().count("  purge  "), 33, patienceMillis);
        const CliResult result = watch.stop();
        QCOMPARE(result.status, 0);
        QCOMPARE(result.out.count("has come back"), 3);
        QVERIFY2(!result.out.contains("red_line"), qPrintable(result.out));
        for (TestServer* node : nodes)
            QCOMPARE(node->info().counters.refusedWrites, 0);

        desk.controller.connectTo(SettingsStore().connections().value().front());
        const auto marked = [&](Event::Kind kind) {
            return std::ranges::count(desk.find<MemoryChart>()->stack().events, kind, &Event::kind);
        };
        QTRY_COMPARE_WITH_TIMEOUT(marked(Event::Kind::Purge), 11, patienceMillis);
        QVERIFY2(marked(Event::Kind::Deploy) >= 9 && marked(Event::Kind::Rollback) == 1, qPrintable(result.out));
        desk.snap("after-the-night");
    }
};

QTEST_MAIN(ServersTest)
#include "servers_test.moc"
