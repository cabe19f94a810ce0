#include "core/base/failure.h"
#include "core/connection/server.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <csignal>
#include <sys/resource.h>

using namespace tidemark;

namespace {

QString faultOf(Server& server) {
    server.refreshInfo();
    return server.info().writeFault.value_or("");
}

bool takesWrites(TestServer& server) {
    return !server.connection().ask({"SET", "probe", "x"}).isError();
}

} // namespace

/// What ServerInfo says of forks, loads and refused writes, against what the server is really doing.
class ServerStateTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void aForkIsSeenWhileItRuns() {
        TestServer server({"rdb-key-save-delay 200000"});
        server.fill({.prefix = "k", .count = 5});
        QVERIFY(!server.info().isForking);
        for (const auto& [command, field] :
             {std::pair{"BGSAVE", "rdb_bgsave_in_progress"}, {"BGREWRITEAOF", "aof_rewrite_in_progress"}}) {
            server.run({command});
            QVERIFY(server.info().isForking);
            waitFor([&server, running = field] { return server.infoField(running) == "0"; });
            QVERIFY(!server.info().isForking);
        }
    }

    void sharedIntegersAreNeverMissed() {
        TestServer server;
        server.run({"SET", "a", "5"});
        QCOMPARE(server.info().sharesIntegers, server.run({"OBJECT", "REFCOUNT", "a"}).integer() > 1);
    }

    void loadedKeysAreNeverMissed() {
        for (const char* appendOnly : {"appendonly no", "appendonly yes"}) {
            const QTemporaryDir data;
            const QStringList settings{appendOnly, "maxmemory-policy allkeys-lru", "dir " + data.path()};
            auto server = std::make_unique<TestServer>(settings);
            server->put("old", 9000);
            QCOMPARE(server->info().loadedKeys != 0, server->infoField("rdb_last_load_keys_loaded").empty());
            server->run({"SAVE"});
            server->run({"BGREWRITEAOF"});
            waitFor([&] { return !server->info().isForking; });
            server.reset();
            server = std::make_unique<TestServer>(settings);
            QVERIFY(server->run({"OBJECT", "IDLETIME", "old"}).integer() >= 9000);
            QVERIFY(server->info().loadedKeys != 0);
            TestServer replica;
            replica.replicate(*server);
            QVERIFY(replica.info().loadedKeys != 0);
        }
    }

    void aFailedSaveStopsWritesAndNotLogins() {
        TestServer server({"save 3600 1"});
        server.fillUsual();
        Server watching(server.target(), {});
        QCOMPARE(faultOf(watching), "");
        writeFile(server.folder() + "/dump.rdb/in-the-way", "x");
        server.run({"BGSAVE"});
        waitFor([&] { return !takesWrites(server); });
        QCOMPARE(faultOf(watching), "its last save to disk failed");
        for (const int database : {0, 1})
            QVERIFY(Server({.port = server.port(), .database = database}, {}).info().writeFault);
        QCOMPARE(status(server.address()).entry("v1")["keys"], 300);
        try {
            server.connection().ask({"UNLINK", "probe"}).fail("UNLINK");
        } catch (const Failure& failure) {
            QCONTAINS(failure.message(), "because its last save to disk failed");
        }

        server.run({"CONFIG", "SET", "stop-writes-on-bgsave-error", "no"});
        QVERIFY(takesWrites(server));
        QCOMPARE(faultOf(watching), "");
        server.run({"CONFIG", "SET", "save", ""}); // or it cannot shut down
    }

    void anAppendOnlyFileThatCannotGrowStopsWrites() {
#ifdef Q_OS_LINUX
        std::signal(SIGXFSZ, SIG_IGN); // the server inherits this, and so sees an error as on a full disk
        TestServer server({"appendonly yes"});
        Server watching(server.target(), {});
        const auto limitFiles = [&](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            return prlimit(static_cast<pid_t>(server.processId()), RLIMIT_FSIZE, &limit, nullptr);
        };
        QCOMPARE(limitFiles(0), 0);
        waitFor([&] { return !takesWrites(server); });
        QCONTAINS(faultOf(watching), "append-only file");
        QCOMPARE(limitFiles(RLIM_INFINITY), 0);
        waitFor([&] { return takesWrites(server); });
        QCOMPARE(faultOf(watching), "");
#else
        QSKIP("Only Linux can limit another process's files.");
#endif
    }

    void tooFewReplicasStopWrites() {
        TestServer primary({"min-replicas-to-write 1", "user narrow on >pw ~* +@all -config"});
        Server watching(primary.target(), {});
        Server narrow({.port = primary.port(), .user = "narrow", .password = "pw"}, {});
        QCONTAINS(faultOf(narrow), "min-replicas-to-write");
        TestServer replica({QString("replicaof 127.0.0.1 %1").arg(primary.port())});
        waitFor([&] { return takesWrites(primary); });
        QCOMPARE(faultOf(watching), "");
        QCOMPARE(faultOf(narrow), "");

        primary.run({"CONFIG", "SET", "min-replicas-to-write", "2"});
        QCONTAINS(faultOf(watching), "min-replicas-to-write");
        QVERIFY(!takesWrites(primary));
        QCONTAINS(faultOf(narrow), "min-replicas-to-write");
    }
};

QTEST_GUILESS_MAIN(ServerStateTest)
#include "server_state_test.moc"
