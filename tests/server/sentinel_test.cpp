#include "core/connection/target_url.h"
#include "core/purge/purge.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"
#include "tests/support/watcher.h"

#include <csignal>

using namespace tidemark;

class SentinelTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void saysWhichPasswordWasRefused() {
        TestSentinel site;
        site.primary.fillUsual();
        QCONTAINS(status(site.url("data", "MARKER")).err,
                  "The Sentinel at " + site.sentinel.address() + " refused the password");
        QVERIFY(status(site.url("MARKER")).err.startsWith(site.primary.address() + " refused the password"));
        QCONTAINS(status(site.url("data", "")).err, "password of its own");
        QCONTAINS(status(site.url().replace("/cache", "/typo")).err, "no service named typo");
        QCONTAINS(status("redis://:watch@" + site.sentinel.address()).err, "redis+sentinel://");
        QCOMPARE(purge(site.url())["removed_keys"], 500);
        QVERIFY(!m_home.everything().contains("MARKER"));
    }

    void aFailoverDuringAPurgeIsCheckedAgain_data() {
        QTest::addColumn<bool>("forced");
        QTest::addColumn<bool>("deletionsLost");
        QTest::newRow("by the rules") << false << false;
        QTest::newRow("by the rules, with deletions lost") << false << true;
        QTest::newRow("forced") << true << false;
        QTest::newRow("forced, with deletions lost") << true << true;
    }
    void aFailoverDuringAPurgeIsCheckedAgain() {
        QFETCH(const bool, forced);
        QFETCH(const bool, deletionsLost);
        TestSentinel site;
        const Fill old{.prefix = "frag:v1:", .count = 30'000, .idle = 3600};
        site.primary.fill(old);
        site.primary.fill({.prefix = "frag:v2:", .count = 200});
        site.primary.run({"WAIT", "1", "10000"});
        bool failedOver = false;
        int checksAfterwards = 0;
        PurgeRequest request{.target = parseTarget(site.url()).value(),
                             .rules = [] { return Rules{.accepted = true}; },
                             .order = {forced ? Order::Kind::Force : Order::Kind::Dead, {"v1"}}};
        request.progress = [&](const Progress& progress) {
            checksAfterwards += failedOver && progress.step == Progress::Step::Checking ? 1 : 0;
            if (progress.step != Progress::Step::Deleting || progress.done < 1000 || std::exchange(failedOver, true))
                return;
            site.failOver();
            if (deletionsLost)
                site.replica.fill(old);
        };
        const Report report = purge(request, {});
        QVERIFY2(checksAfterwards > 0,
                 qPrintable(report.why + (report.spared.empty() ? QString() : report.spared.back().reason)));
        QCOMPARE(report.end, forced ? Report::End::Done : Report::End::Stopped);
        QCOMPARE(report.removedKeys(), 30'000 - site.replica.count("frag:v1:"));
        if (forced)
            return;
        // The new primary has no trace of the old one's reads, so a new run must wait out the quiet period too.
        QCOMPARE(purge(site.url(), {"--ignore-replicas"})["removed_keys"], 0);
        const Traffic traffic(site.replica.socket(), "frag:v2:", 200);
        QCOMPARE(purge(site.url(), {"--ignore-replicas", "--quiet-for", "1s", "--wait", "1m"}).status, 0);
        QCOMPARE(site.replica.count(), 200);
    }

    void aReplicaThatHasLostItsPrimaryStillServesReads() {
        TestSentinel site;
        site.primary.fillUsual();
        site.primary.run({"WAIT", "1", "10000"});
        waitFor([&] { return !site.sentinel.run({"SENTINEL", "REPLICAS", "cache"}).lists().empty(); });
        site.replica.run({"CONFIG", "SET", "masterauth", "wrong"});
        site.primary.run({"CLIENT", "KILL", "TYPE", "replica"});
        site.replica.run({"GET", "frag:v1:7"});
        QCOMPARE(purge(site.url()).states("spared"), "v1=live v3=current");
    }

    void theWatchFollowsTheSentinels() {
        TestSentinel site;
        site.primary.fillUsual();
        Watcher watcher(parseTarget(site.url()).value());
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=dead v3=current", patienceMillis);
        kill(static_cast<pid_t>(site.primary.processId()), SIGKILL);
        QTRY_COMPARE_WITH_TIMEOUT(watcher.picture().server.info.address, site.replica.address(), patienceMillis);
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=unsure v2=unsure v3=current", patienceMillis);
    }
};

QTEST_GUILESS_MAIN(SentinelTest)
#include "sentinel_test.moc"
