#include "core/purge/purge.h"
#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test_cluster.h"
#include "tests/support/watcher.h"

using namespace tidemark;

namespace {

/// Starts to move a slot from the first node to the second, with its keys.
void startMoving(TestCluster& cluster, const Bytes& slot) {
    cluster.node(1).run({"CLUSTER", "SETSLOT", slot, "IMPORTING", cluster.id(0)});
    cluster.node(0).run({"CLUSTER", "SETSLOT", slot, "MIGRATING", cluster.id(1)});
    const Reply keys = cluster.node(0).run({"CLUSTER", "GETKEYSINSLOT", slot, "1000"});
    for (const BytesView key : keys.strings())
        cluster.node(0).run({"MIGRATE", "127.0.0.1", std::to_string(cluster.node(1).port()), key, "0", "5000"});
}

void finishMoving(TestCluster& cluster, const Bytes& slot) {
    for (const int node : {1, 0, 2})
        cluster.node(node).run({"CLUSTER", "SETSLOT", slot, "NODE", cluster.id(1)});
}

/// Starts to move a slot from the first node to the second by atomic migration, if the server has that.
bool startMigrating(TestCluster& cluster, const Bytes& slot) {
    const Bytes to = cluster.id(1);
    return !cluster.node(0)
                .connection()
                .ask({"CLUSTER", "MIGRATESLOTS", "SLOTSRANGE", slot, slot, "NODE", to})
                .isError() ||
           !cluster.node(1).connection().ask({"CLUSTER", "MIGRATION", "IMPORT", slot, slot}).isError();
}

} // namespace

class ClusterTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void slotsAreTheServers() {
        TestServer server({"cluster-enabled yes"});
        for (const char* key : {"", "123456789", "a{b}c", "a{}c{d}", "{{a}}", "}{", "\xff\xfe"})
            QCOMPARE(server.run({"CLUSTER", "KEYSLOT", key}).integer(), slotOf(key));
    }

    void isFoundFromAnyNodeAndPurgedAcrossSlots() {
        TestCluster cluster(true);
        cluster.fillUsual();
        cluster.fill({.prefix = "frag:v0:", .count = 60'000, .idle = 9000, .valueBytes = 10});
        cluster.fill({.prefix = "frag:v3:", .count = 200});
        cluster.fill({.prefix = "frag:v2:{tag}:", .count = 50, .idle = 3600});
        cluster.node(0).run({"WAIT", "1", "10000"});
        const Relay forwarded(cluster.node(0).port(), {.roundTrip = 0.02}); // makes that node's walk use many lanes
        for (const QString& address : {cluster.node(2).address(), cluster.node(3).address(), forwarded.address()}) {
            const CliResult seen = status(address);
            QCOMPARE(seen.states(), "v0=dead v1=dead v2=dead v3=current");
            QCOMPARE(seen.entry("v0")["keys"], 60'000);
            QCOMPARE(seen["nodes"].toArray().size(), 3);
        }

        cluster.node(3).run({"READONLY"});
        cluster.node(3).run({"GET", cluster.node(3).keys("frag:v1:").front()});
        const CliResult result = purge(cluster.node(1).address());
        QCOMPARE(result.status, 0);
        QCOMPARE(result.states("spared"), "v1=live v3=current");
        QCOMPARE(result["removed_keys"], 60'250);
        QCOMPARE(cluster.count(), 520);
    }

    void theFullestNodeDrivesTheAlarmAndTheCalculator() {
        TestCluster cluster(true, [](quint16) { return QStringList{"maxmemory 64mb"}; });
        cluster.fill({.prefix = "frag:{v1}:", .count = 10'000, .valueBytes = 5000});
        const QStringList layout{"--layout", "frag:{{version}}:{key}"};
        const CliResult seen = status(cluster.node(0).address(), layout);
        QCOMPARE(seen["memory"]["limit_bytes"], 192 << 20);
        QVERIFY(seen["memory"]["used_bytes"].toDouble() < 96 << 20);
        QCOMPARE(seen["memory"]["over_red_line"], true);
        QCONTAINS(seen["findings"][0]["message"].toString(), cluster.owner("frag:{v1}:").address());
        QCOMPARE(seen.entry("v1")["keys"], 10'000);
        QCOMPARE(status(cluster.node(0).address(), layout + QStringList{"--quick"}).states(), "v1=current");

        const CliResult sized = cli(QStringList{"size", cluster.node(0).address(), "--json", "--apply"} + layout);
        QCOMPARE(sized["verdict"], "too_small");
        QVERIFY(sized["generation_bytes"].toDouble() > 50e6);
        for (const int node : {0, 1, 2})
            QCOMPARE(cluster.node(node).info().maxMemory, 256 << 20);
    }

    void aNodeThatIsDownMakesItIncomplete() {
        TestCluster cluster;
        cluster.fillUsual();
        cluster.stop(2);
        const int left = cluster.count();
        for (const bool noticed : {false, true}) {
            if (noticed)
                waitFor(
                    [&] { return cluster.node(0).run({"CLUSTER", "INFO"}).text().starts_with("cluster_state:fail"); });
            const CliResult seen = status(cluster.node(0).address());
            QCOMPARE(seen.status, 1);
            QCOMPARE(seen["complete"], false);
            QCOMPARE(seen.findings().value(0), "incomplete");
            const CliResult result = purge(cluster.node(0).address());
            QCOMPARE(result.status, 1);
            QCONTAINS(result.err, "incomplete");
            QCOMPARE(cluster.count(), left);
        }
        QCOMPARE(purge(cluster.node(0).address(), {"--force", "v1"}).status, 1);
    }

    void aPointerKeyOnADownNodeStopsEvenAForcedPurge() {
        TestCluster cluster;
        cluster.fillUsual();
        QCOMPARE(&cluster.owner("a"), &cluster.node(2));
        cluster.stop(2);
        QCONTAINS(purge(cluster.node(0).address(), {"--current-key", "a", "--force", "v2"}).err, "pointer key");
        QVERIFY(cluster.count("frag:v2:") > 100);
    }

    void readsThatACrashedPrimaryServedStillCount() {
        TestCluster cluster(true);
        cluster.fillUsual();
        cluster.node(0).run({"WAIT", "1", "10000"});
        Watcher watcher(cluster.node(0).target());
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=dead v3=current", patienceMillis);
        cluster.stop(0);
        QTRY_COMPARE_WITH_TIMEOUT(status(cluster.node(1).address())["complete"], true, patienceMillis);
        QCOMPARE(purge(cluster.node(1).address()).states("spared"), "v1=unsure v2=unsure v3=current");
        // The watch was started on the node that has gone.
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=unsure v2=unsure v3=current", patienceMillis);
    }

    void reshardingMakesItIncompleteAndASecondRunFinishes() {
        TestCluster cluster;
        cluster.fill({.prefix = "frag:v1:", .count = 20'000, .idle = 3600});
        cluster.fill({.prefix = "frag:v2:", .count = 200});
        const Bytes slot = std::to_string(slotOf(cluster.node(0).keys("frag:v1:").front()));
        PurgeRequest request{.target = cluster.node(2).target(), .rules = [] { return Rules{.accepted = true}; }};
        request.approve = [&](const Check&) {
            startMoving(cluster, slot);
            return true;
        };
        const Report report = purge(request, {});
        QCONTAINS(report.why, "incomplete");
        QCOMPARE(report.removedKeys(), 20'000 - cluster.count("frag:v1:"));
        QCOMPARE(status(cluster.node(2).address())["complete"], false);

        finishMoving(cluster, slot);
        // Moving a key resets its idle time, as a read would.
        for (int node = 0; node < 3; ++node)
            for (const Bytes& key : cluster.node(node).keys("frag:v1:"))
                if (std::to_string(slotOf(key)) == slot)
                    cluster.node(node).age(key, 3600);
        QCOMPARE(purge(cluster.node(2).address()).status, 0);
        QCOMPARE(cluster.count("frag:v1:"), 0);
        QCOMPARE(cluster.count(), 200);
    }

    void anAtomicMigrationIsAGapToo() {
        TestCluster cluster(false, [](quint16) {
            return QStringList{"rdb-key-save-delay 100000", "maxmemory-policy allkeys-lru",
                               "user narrow on >pw ~* +@all -cluster +cluster|nodes"};
        });
        cluster.fill({.prefix = "frag:v1:{b}", .count = 50, .idle = 3600});
        const Target target = cluster.node(2).target();
        const Target narrow{.port = target.port, .user = "narrow", .password = "pw"};
        Server reviewed(target, {});
        Server refreshed(narrow, {});
        QVERIFY(!reviewed.reviewTopology() && !refreshed.gap());
        if (!startMigrating(cluster, std::to_string(slotOf("b"))))
            QSKIP("This server has no atomic slot migration.");
        QVERIFY(reviewed.reviewTopology() && reviewed.gap());
        QTRY_VERIFY_WITH_TIMEOUT(cluster.node(0).info().isForking, patienceMillis);
        refreshed.refreshInfo();
        for (const auto& gap : {refreshed.gap(), Server(target, {}).gap(), Server(narrow, {}).gap()})
            QCONTAINS(gap.value_or(""), "slots are being moved");
        QCOMPARE(status(target.address())["complete"], false);

        QTRY_VERIFY_WITH_TIMEOUT(!Server(target, {}).gap() && !Server(narrow, {}).gap(), patienceMillis);
        QVERIFY(refreshed.reviewTopology());
        QTRY_VERIFY(!cluster.node(0).info().isForking);
        QCOMPARE(cluster.node(0).info().sinceLastFork, 0);
        // The reads that the fork hid do not matter, because the keys arrive as new.
        QVERIFY(cluster.node(1).run({"OBJECT", "IDLETIME", "frag:v1:{b}0"}).integer().value() < 600);
    }

    void announcedNamesAreDialledWhereIpsFail() {
        TestCluster cluster(true);
        cluster.fillUsual();
        const auto announce = [&](const char* name) {
            for (const int node : {0, 1, 2, 3})
                if (cluster.node(node).connection().ask({"CONFIG", "SET", "cluster-announce-hostname", name}).isError())
                    return false;
            waitFor([&] { return QByteArrayView(cluster.node(1).run({"CLUSTER", "NODES"}).text()).count(name) == 4; });
            return true;
        };
        if (!announce("localhost"))
            QSKIP("This server announces no host names.");
        // The nodes listen only at the address that their name leads to.
        const Relay seed(cluster.node(1).port(),
                         {.rewrite = [](QByteArray bytes) { return bytes.replace(" 127.0.0.1:", " 127.0.0.9:"); }});
        const QString byName = QString("localhost:%1").arg(seed.target().port);
        for (const QString& address : {seed.address(), byName})
            QCOMPARE(status(address).states(), "v1=dead v2=dead v3=current");

        QVERIFY(announce("node.invalid"));
        QCOMPARE(status(QString("localhost:%1").arg(cluster.node(1).port())).states(), "v1=dead v2=dead v3=current");
    }

    void aFailoverMakesItIncompleteAndASecondRunFinishes() {
        TestCluster cluster(true);
        cluster.fillUsual();
        cluster.node(0).run({"WAIT", "1", "10000"});
        PurgeRequest request{.target = cluster.node(2).target(),
                             .rules = [] { return Rules{.accepted = true}; },
                             .order = {Order::Kind::Force, {"v1"}}};
        request.approve = [&](const Check&) {
            cluster.node(3).run({"CLUSTER", "FAILOVER"});
            waitFor([&] { return cluster.node(0).info().isReplica; });
            return true;
        };
        const Report report = purge(request, {});
        QCONTAINS(report.why, "incomplete");
        QCOMPARE(report.removedKeys(), 0);
        QTRY_COMPARE_WITH_TIMEOUT(purge(cluster.node(2).address(), {"--force", "v1"}).status, 0, patienceMillis);
        QTRY_COMPARE_WITH_TIMEOUT(cluster.count(), 320, patienceMillis);
    }
};

QTEST_GUILESS_MAIN(ClusterTest)
#include "cluster_test.moc"
