#include "core/base/wait.h"
#include "core/connection/known_replicas.h"
#include "core/connection/server.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <QTcpSocket>

using namespace tidemark;

namespace {

QString problemAt(const Target& target) {
    Server server(target, {});
    server.dialReplicas();
    return server.replicaProblem().value_or("");
}

std::vector<KnownReplica> knownAt(const Target& target) {
    return Server(target, {}).knownReplicas();
}

/// Leaves the replica running, and unable to come back.
void cutOff(TestServer& replica, TestServer& primary) {
    const Bytes before = primary.infoField("connected_slaves");
    replica.run({"CONFIG", "SET", "masterauth", "wrong"});
    replica.run({"CLIENT", "KILL", "TYPE", "master"});
    waitFor([&] { return primary.infoField("connected_slaves") != before; });
}

void awaitLinkAge(TestServer& server, const char* type) {
    waitFor([&] {
        return QString(Bytes(server.run({"CLIENT", "LIST", "TYPE", type}).text()).c_str())
            .contains(QRegularExpression(R"( age=([4-9]|\d\d))"));
    });
}

Target asUserWithoutClientList(const TestServer& server) {
    return {.port = server.port(), .user = "narrow", .password = "pw"};
}

constexpr const char* narrowUser = "user narrow on >pw ~* +@all -client";

} // namespace

class ReplicaTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void oneWithOnlyAUnixSocketCannotBeAsked() {
        TestServer primary;
        TestServer replica({"port 0"});
        replica.replicate(primary);
        primary.fillUsual();
        QCONTAINS(problemAt(primary.target()), "announces no port");
        QCOMPARE(purge(primary.address()).status, 3);
        QCOMPARE(primary.count(), 620);
    }

    void aBackupToolIsNoReplica() {
        TestServer primary;
        primary.fillUsual();
        QTcpSocket tool; // all that redis-cli --replica sends
        tool.connectToHost(QHostAddress::LocalHost, primary.port());
        tool.write("SYNC\r\n");
        waitFor([&] { return primary.infoField("slave0").contains("online"); });
        QCOMPARE(problemAt(primary.target()), "");
        tool.abort();
        waitFor([&] { return primary.infoField("connected_slaves") == "0"; });
        QCOMPARE(primary.infoField("repl_backlog_active"), "1");
        QCOMPARE(problemAt(primary.target()), "");

        TestServer replica({"port 0"});
        replica.replicate(primary);
        QCONTAINS(problemAt(primary.target()), "announces no port");
    }

    void theBacklogShowsThatOneHasGone() {
        TestServer primary;
        TestServer replica;
        replica.replicate(primary);
        primary.fillUsual();
        cutOff(replica, primary);
        QCONTAINS(problemAt(primary.target()), "lost its link");
        QCOMPARE(purge(primary.address()).status, 3);
        QCOMPARE(primary.count(), 620);
        primary.run({"CONFIG", "SET", "repl-backlog-ttl", "1"});
        QTRY_COMPARE_WITH_TIMEOUT(problemAt(primary.target()), "", patienceMillis);
    }

    void oneOfTwoIsRememberedAskedAndReplaced() {
        TestServer primary;
        TestServer steady;
        auto lost = std::make_unique<TestServer>();
        steady.replicate(primary);
        Server watching(primary.target(), {});
        lost->replicate(primary);
        waitFor([&] { return lost->infoField("master_replid") == primary.infoField("master_replid"); });
        watching.refreshInfo();
        cutOff(*lost, primary);
        watching.refreshInfo();
        Target target = primary.target();
        target.knownReplicas = watching.knownReplicas();

        Server again(target, {});
        again.dialReplicas();
        QVERIFY(!again.replicaProblem());
        QCOMPARE(again.nodes().size(), 3U);

        const QString address = lost->address();
        lost.reset();
        target.knownReplicas = knownAt(target);
        QCONTAINS(problemAt(target), address + " cannot be reached");
        TestServer successor;
        successor.replicate(primary);
        QCOMPARE(problemAt(target), "");
    }

    void oneThatIsGoneIsForgottenAfterAnHour() {
        const Address a{"a", 1};
        const Address b{"b", 1};
        const auto both = withSighting({}, {a, b}, 100);
        QCOMPARE(withSighting(both, {a}, 3600), (std::vector<KnownReplica>{{a, 3600}, {b, 100}}));
        QCOMPARE(withSighting(withSighting(both, {a}, 3600), {a}, 3800), (std::vector<KnownReplica>{{a, 3800}}));
    }

    void aSyncIsDatedOnlyUnderLru() {
        TestServer primary({narrowUser});
        TestServer replica({narrowUser});
        const double before = clockNow();
        replica.replicate(primary);
        const double synced = clockNow();
        QCOMPARE(problemAt(asUserWithoutClientList(primary)), "");
        Server server(primary.target(), {});
        server.dialReplicas();
        const ServerInfo& info = server.nodes().at(1)->info();
        QVERIFY(!info.linkedAt);

        for (TestServer* node : {&replica, &primary}) {
            replica.run({"CONFIG", "SET", "maxmemory-policy", "noeviction"});
            node->run({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
            QCONTAINS(problemAt(asUserWithoutClientList(primary)), "+client|list");
        }
        awaitLinkAge(replica, "master");
        server.refreshInfo();
        server.refreshInfo();
        const double first = info.linkedAt.value();
        QVERIFY(first > before && first < synced + 2.5);
        server.refreshInfo();
        QCOMPARE(info.linkedAt, first);
        QVERIFY(!server.info().linkedAt);

        const double again = clockNow();
        replica.run({"REPLICAOF", "NO", "ONE"});
        replica.replicate(primary);
        server.refreshInfo();
        QVERIFY(info.linkedAt > again);
    }

    void aPromotionIsDatedByTheOldestLink() {
        TestServer old({narrowUser});
        TestServer promoted({narrowUser});
        promoted.replicate(old);
        const double before = clockNow();
        promoted.run({"REPLICAOF", "NO", "ONE"});
        QCONTAINS(problemAt(promoted.target()), "lost its link");
        old.replicate(promoted);
        const double linked = clockNow();
        awaitLinkAge(promoted, "slave");
        TestServer late({narrowUser});
        late.replicate(promoted);

        Server server(promoted.target(), {});
        const double at = server.info().linkedAt.value();
        QVERIFY(at > before && at < linked + 2.5);
        QCONTAINS(problemAt(asUserWithoutClientList(promoted)), "+client|list");
        promoted.run({"CLIENT", "KILL", "TYPE", "slave"});
        server.refreshInfo();
        QCOMPARE(server.info().linkedAt, at);
    }
};

QTEST_GUILESS_MAIN(ReplicaTest)
#include "replica_test.moc"
