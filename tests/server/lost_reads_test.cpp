#include "core/base/wait.h"
#include "tests/support/cli.h"
#include "tests/support/mid_purge.h"
#include "tests/support/test.h"

using namespace tidemark;

/// Forks, restarts and syncs, after which a key does not show all its reads. A generation that is in use must stay.
class LostReadsTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void justRestarted() {
        TestServer before;
        before.fillUsual();
        before.run({"SAVE"});
        TestServer server({"dir " + before.folder()});
        if (!server.infoField("rdb_last_load_keys_loaded").empty()) { // from Redis 7
            const auto loaded = status(server.address());
            QCOMPARE(loaded.states(), "v1=unsure v2=unsure v3=unsure");
            QCONTAINS(loaded.entry("v1")["reason"].toString(), "a restart reset its idle times");
            const QString limit = QString::number(server.info().usedMemory.value() * 11 / 10);
            QCONTAINS(status(server.address(), {"--limit", limit}).finding("over_red_line")["message"].toString(),
                      "cannot be called dead yet: a restart");
        }
        const QStringList brief{"--quiet-for", "1s"};
        server.awaitIdle("frag:v1:0", 4);
        QCOMPARE(purge(server.address(), brief).states("spared"), "v1=unsure v2=unsure v3=unsure");
        const Traffic traffic(server.target(), "frag:v2:");
        QCOMPARE(status(server.address(), brief).states(), "v1=dead v2=current v3=dead");
    }

    void readsDuringALongSaveStillCountAfterIt() {
        TestServer server({"rdb-key-save-delay 40000"});
        server.fill({.prefix = "frag:v1:"});
        server.fill({.prefix = "frag:v2:", .count = 25});
        server.run({"BGSAVE"});
        {
            const Traffic unrecorded(server.target(), "frag:v1:");
            waitFor([&] { return !server.info().isForking; });
        }
        const QStringList brief{"--quiet-for", "4s"};
        const Traffic traffic(server.target(), "frag:v2:", 25);
        QCOMPARE(purge(server.address(), brief)["removed_keys"], 0);
        QCOMPARE(purge(server.address(), brief + QStringList{"--wait", "1m"})["removed_keys"], 100);
    }

    void aRollbackDuringAFork() {
        for (const auto& [fork, order] : {std::pair{"BGSAVE", QStringList()}, {"BGREWRITEAOF", {"--all-but", "v3"}}}) {
            TestServer server({"rdb-key-save-delay 4000"});
            server.fillUsual();
            server.run({fork});
            const Traffic back(server.target(), "frag:v2:");
            QVERIFY(!status(server.address()).states().contains("dead"));
            QCONTAINS(purge(server.address(), order).err, "Waiting for a background save");
            QCOMPARE(server.count("frag:v2:"), 200);
            if (order.empty()) // v3 has not been used since, so it may not be the one to keep
                QCOMPARE(server.count("frag:v1:"), 0);
        }
    }

    void aSaveThatThePurgeSetsOff() {
        for (const bool rollback : {false, true}) {
            TestServer server({"rdb-key-save-delay -3"}); // for seconds, which is long enough to hide a rollback
            server.fill({.prefix = "frag:v1:", .count = 100'000, .idle = 3600, .valueBytes = 10});
            server.fill({.prefix = "frag:v2:", .count = 200});
            std::optional<Traffic> site;
            const Report report = purgeWith(server, {}, accepted, [&] {
                server.run({"BGSAVE"});
                site.emplace(server.target(), rollback ? "frag:v1:" : "frag:v2:", rollback ? 2000 : 200);
                advanceClock(0.3);
            });
            QCOMPARE(report.end, rollback ? Report::End::Stopped : Report::End::Done);
            QVERIFY(rollback ? server.count("frag:v1:") > 90'000 : server.count("frag:v1:") == 0);
        }
    }

    void aServerThatSavesAllTheTime() {
        TestServer server({"save 1 1", "rdb-key-save-delay 1000"});
        server.fillUsual();
        const ColdScan writer(server.target(), "frag:v3:new:", 20);
        waitFor([&] { return server.info().forks >= 2; });
        QCOMPARE(purge(server.address())["removed_keys"], 500);
    }

    void aRestartUnderLruBringsBackOldIdleTimes() {
        const QStringList lru{"maxmemory 64mb", "maxmemory-policy volatile-lru"};
        TestServer before(lru);
        before.fillUsual();
        // Over the whole range of the clock, so that some look like what LFU leaves behind.
        for (int i = 0; i < 70'000; i += 1000) {
            Commands old;
            const Bytes value(before.run({"DUMP", "session:0"}).text());
            for (int key = i; key < i + 1000; ++key)
                old.add({"RESTORE", "frag:v0:" + std::to_string(key), "86400000", value, "IDLETIME",
                         std::to_string(9000 + std::int64_t{key} * key / 293)});
            before.connection().call(old);
        }
        before.fill({.prefix = "frag:v3:", .count = 200});
        before.run({"SAVE"});
        TestServer server(lru + QStringList{"dir " + before.folder()});
        const CliResult early = purge(server.address());
        QCOMPARE(early["removed_keys"], 0);
        QCONTAINS(early.entry("v2", "spared")["reason"].toString(), "a restart");
        const Traffic traffic(server.target(), "frag:v3:", 200);
        QCOMPARE(purge(server.address(), {"--quiet-for", "1s", "--wait", "1m"})["removed_keys"], 70'500);
    }

    void aReplicaThatHasJustBeenLoadedUnderLru() {
        const QStringList lru{"maxmemory 64mb", "maxmemory-policy volatile-lru"};
        TestServer primary(lru);
        primary.fillUsual();
        TestServer replica(lru);
        replica.replicate(primary);
        QCOMPARE(purge(primary.address()).states("spared"), "v1=unsure v2=unsure v3=current");
    }
};

QTEST_GUILESS_MAIN(LostReadsTest)
#include "lost_reads_test.moc"
