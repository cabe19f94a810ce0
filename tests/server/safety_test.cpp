#include "core/base/wait.h"
#include "tests/support/cli.h"
#include "tests/support/mid_purge.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

using namespace tidemark;

/// The ways in which idle time lies. In each, a generation that is in use must stay.
class SafetyTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void rollingDeploy() {
        TestServer server;
        server.fill({.prefix = "frag:v42:", .idle = 3600});
        server.fill({.prefix = "frag:v43:"});
        const Traffic old(server.target(), "frag:v42:");
        const Traffic canary(server.target(), "frag:v43:");
        QCOMPARE(status(server.address()).states(), "v42=live v43=live");
        QCONTAINS(status(server.address()).entry("v42")["reason"].toString(), "50 keys in use; quiet in");
        const CliResult result = purge(server.address());
        QCOMPARE(result.status, 0);
        QCOMPARE(server.count(), 200);
    }

    void rollback() {
        TestServer server;
        server.fill({.prefix = "frag:v42:", .idle = 7200});
        for (int key = 0; key < 100; ++key) // v43 served until ten minutes ago, and v42 ever since
            server.put("frag:v43:" + std::to_string(key), 600 + key * key / 4);
        for (int key = 20; key < 90; ++key)
            server.put("frag:v42:" + std::to_string(key), 600 - (key - 20) * 6);
        const Traffic back(server.target(), "frag:v42:", 20);
        QCOMPARE(purge(server.address()).entry("v43", "purged")["keys"], 100);
        QCOMPARE(server.count("frag:v42:"), 100);
    }

    void rollbackInTheMiddleOfAPurge() {
        TestServer server;
        server.fill({.prefix = "frag:v42:", .count = 50'000, .idle = 3600});
        server.fill({.prefix = "frag:v43:", .count = 200});
        int leftAtRollback = 0;
        const Report report = purgeWith(server, {}, accepted, [&] {
            const std::vector<Bytes> left = server.keys("frag:v42:");
            leftAtRollback = static_cast<int>(left.size());
            for (std::size_t i = 0; i < left.size(); i += 100)
                server.run({"GET", left[i]});
        });
        QCOMPARE(report.end, Report::End::Stopped);
        QCONTAINS(report.why, "frag:v42:");
        QCOMPARE(report.removedKeys(), 50'000 - server.count("frag:v42:"));
        QVERIFY(leftAtRollback - server.count("frag:v42:") < 3000); // only what was already on its way
    }

    void pinnedOrNamedInTheMiddleOfAPurge() {
        for (const bool byPointer : {false, true}) {
            TestServer server;
            server.fill({.prefix = "frag:v42:", .count = 50'000, .idle = 3600});
            server.fill({.prefix = "frag:v43:", .count = 200});
            Rules rules{.scheme = {.pointerKeys = {"deployed"}}, .accepted = true};
            const Report report = purgeWith(
                server, {Order::Kind::Force, {"v42"}}, [&] { return rules; },
                [&] {
                    if (byPointer)
                        server.run({"SET", "deployed", "v42"});
                    else
                        rules.pinned = {"v42"};
                    advanceClock(0.3);
                });
            QCOMPARE(report.end, Report::End::Stopped);
            QVERIFY(server.count("frag:v42:") > 40'000);
        }
    }

    void usedBetweenTheCheckAndTheAnswer() {
        TestServer server;
        server.fillUsual();
        PurgeRequest request;
        request.target = server.target();
        request.rules = accepted;
        request.approve = [&](const Check&) { return !server.run({"GET", "frag:v1:123"}).isNil(); };
        const Report report = purge(request, {});
        QCOMPARE(report.end, Report::End::Stopped);
        QCOMPARE(server.count("frag:v1:123"), 1);
    }

    void usedWhileThePersonThinksItOver() {
        TestServer server;
        server.fillUsual();
        PurgeRequest request{.target = server.target(), .rules = accepted};
        request.approve = [&](const Check&) {
            advanceClock(1.2);
            return !server.run({"GET", "frag:v1:123"}).isNil();
        };
        QCOMPARE(purge(request, {}).versionsText(), "v2 (frag)");
        QCOMPARE(server.count("frag:v1:"), 300);
    }

    void aHandfulOfKeysStillRead() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 150'000, .idle = 3600, .valueBytes = 10});
        server.fill({.prefix = "frag:v2:", .count = 200});
        server.run({"GET", "frag:v1:77777"});
        const CliResult result = purge(server.address());
        QCOMPARE(result["removed_keys"], 0);
        QCONTAINS(result.entry("v1", "spared")["reason"].toString(), "frag:v1:77777");
    }

    void readOnlyOnAReplica() {
        TestServer primary;
        TestServer replica;
        replica.replicate(primary);
        primary.fillUsual();
        primary.run({"WAIT", "1", "10000"});
        QCOMPARE(status(primary.address()).states(), "v1=dead v2=dead v3=current");
        replica.run({"GET", "frag:v2:5"});
        QCOMPARE(purge(primary.address()).states("spared"), "v2=live v3=current");
        QCOMPARE(purge(replica.address()).status, 3);
    }

    void replicasBeyondAForwardedPort() {
        // An address that is not loopback is never dialled from a local port; the loopback one has no listener.
        for (const QString& announced :
             {QString("replica-announce-ip replica.invalid"), QString("replica-announce-port %1").arg(freePort())}) {
            TestServer primary;
            TestServer replica({announced});
            replica.replicate(primary);
            primary.fillUsual();
            const Relay forward(primary.port());
            QCOMPARE(status(forward.address()).states(), "v1=unsure v2=unsure v3=unsure");
            const CliResult refused = purge(forward.address());
            QCOMPARE(refused.status, 3);
            QCONTAINS(refused.err, "--ignore-replicas");
            QCOMPARE(purge(forward.address(), {"--ignore-replicas"})["removed_keys"], 500);
        }
    }

    void anotherServerAtTheReplicasAddress() {
        TestServer primary;
        const TestServer stranger;
        TestServer replica({QString("replica-announce-port %1").arg(stranger.port())});
        replica.replicate(primary);
        primary.fillUsual();
        QCONTAINS(purge(primary.address()).err, "not in step");
    }

    void oneStrayReadOnAQuietServer() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .idle = 9000});
        server.fill({.prefix = "frag:v2:", .idle = 3600});
        server.run({"GET", "frag:v1:0"});
        QCOMPARE(purge(server.address()).states("spared"), "v1=live v2=current");
    }

    void sharedIntegersAreNoEvidence() {
        TestServer server;
        server.fillUsual();
        for (int i = 0; i < 30; ++i)
            for (const char* version : {"v2", "v3"})
                server.put("frag:" + Bytes(version) + ":count:" + std::to_string(i), 3600, "3");
        server.run({"GET", "frag:v3:count:0"});
        QCOMPARE(status(server.address()).states(), "v1=dead v2=dead v3=current");
        QCOMPARE(purge(server.address())["removed_keys"], server.info().sharesIntegers ? 500 : 530);
    }

    void noTrafficForAnHour() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .idle = 9000});
        server.fill({.prefix = "frag:v2:", .idle = 3600});
        QCOMPARE(purge(server.address()).states("spared"), "v2=current");
    }

    void useCannotBeSeen_data() {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("reason");
        QTest::newRow("LFU") << "maxmemory-policy allkeys-lfu" << "allkeys-lfu";
        QTest::newRow("OBJECT renamed") << "rename-command OBJECT \"\"" << "OBJECT IDLETIME";
        QTest::newRow("OBJECT forbidden") << "user default on nopass ~* +@all -object" << "OBJECT IDLETIME";
    }
    void useCannotBeSeen() {
        QFETCH(const QString, setting);
        QFETCH(const QString, reason);
        TestServer server({setting});
        server.fillUsual();
        const CliResult seen = status(server.address());
        QCOMPARE(seen.states(), "v1=unsure v2=unsure v3=unsure");
        QCONTAINS(seen.entry("v1")["reason"].toString(), reason);
        QVERIFY(seen.entry("v1")["idle_seconds"].isNull());
        QCOMPARE(purge(server.address()).status, 3);
        QCOMPARE(purge(server.address(), {"--force", "v2", "--keep-previous", "1"}).status, 3);
        QCOMPARE(purge(server.address(), {"--all-but", "v3"})["removed_keys"], 500);
    }

    void anLrmPolicy() {
        TestServer server({"maxmemory-policy allkeys-lru"});
        server.fillUsual();
        // Servers before Redis 8.6 lack the policy. It answers OBJECT IDLETIME like LRU, so only its name is changed.
        const bool real = !server.connection().ask({"CONFIG", "SET", "maxmemory-policy", "allkeys-lrm"}).isError();
        const Relay renamed(server.port(),
                            {.rewrite = [](QByteArray bytes) { return bytes.replace("allkeys-lru", "allkeys-lrm"); }});
        const QString address = real ? server.address() : renamed.address();
        QCONTAINS(purge(address).err, "allkeys-lrm");
        QCOMPARE(purge(address, {"--all-but", "v3"})["removed_keys"], 500);
    }

    void aPolicySwitchThatNobodySaw() {
        TestServer server({"maxmemory-policy allkeys-lfu"});
        server.fill({.prefix = "frag:v1:"});
        server.run({"CONFIG", "SET", "maxmemory-policy", "noeviction"});
        server.fill({.prefix = "frag:v2:"});
        const CliResult result = purge(server.address());
        QCOMPARE(result["removed_keys"], 0);
        QCONTAINS(result.err, "cannot be true");
        QCOMPARE(purge(server.address(), {"--all-but", "v2"})["removed_keys"], 100);
    }

    void theNewGenerationCouldNotStoreOneKey() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .idle = 9000});
        server.fill({.prefix = "frag:v2:", .count = 20'000, .idle = 600, .valueBytes = 500});
        server.run({"CONFIG", "SET", "maxmemory", "9mb"});
        QCOMPARE(purge(server.address(), {"--current", "v3"}).states("spared"), "v2=current");
        QCONTAINS(cli({"status", server.address()}).out, "which version is deployed");
        const Report report = purgeWith(server, {Order::Kind::Force, {"v2"}}, accepted, [&] {
            server.run({"CONFIG", "SET", "maxmemory", "0"});
            server.run({"SET", "frag:v3:first", "text"});
            advanceClock(0.3);
        });
        QCOMPARE(report.end, Report::End::Done);
        QCOMPARE(server.keys(), std::vector<Bytes>{"frag:v3:first"});
    }

    void aWrongNameForTheCurrentVersion() {
        for (const QStringList& options :
             {QStringList{"--current", "v33"}, {"--current-key", "missing"}, {"--current-key", "empty"}}) {
            TestServer server;
            server.fill({.prefix = "frag:v2:", .idle = 9000});
            server.fill({.prefix = "frag:v3:", .idle = 3600});
            server.run({"SET", "empty", ""});
            const CliResult result = purge(server.address(), options);
            QCOMPARE(result.states("spared"), "v3=current");
            QCONTAINS(result.err, "Versions seen: v3, v2");
        }
    }

    void thePointerKeyAndKeepPrevious() {
        TestServer server;
        server.fillUsual();
        server.run({"SET", "deployed", "v1\n"});
        QCOMPARE(status(server.address(), {"--current-key", "deployed"}).states(), "v1=current v2=dead v3=live");
        QCOMPARE(purge(server.address(), {"--keep-previous", "1"}).states("spared"), "v2=pinned v3=current");
    }

    void anOvertakenCurrent() {
        TestServer server;
        server.fill({.prefix = "frag:v2:", .idle = 9000});
        server.fill({.prefix = "frag:v3:", .idle = 3600});
        QVERIFY(status(server.address(), {"--current", "v2"}).findings().contains("stale_current"));
        QCOMPARE(purge(server.address(), {"--current", "v2"})["removed_keys"], 0);
        const CliResult insisted = purge(server.address(), {"--current", "v2", "--all-but", "v2"});
        QCOMPARE(insisted["removed_keys"], 100);
        QCOMPARE(insisted.err.trimmed(), "v2 is named as current, but v3 has replaced it.");
    }

    void sessionsLocksAndCounters() {
        TestServer server;
        server.fillUsual();
        for (const char* key : {"frag:v1:_session_id:7", "frag:v1:userLock", "frag:v1:counter:a", "frag:stats:hits"})
            server.put(key, 9000);
        const QStringList keep{"--keep", "*:counter:*"};
        const CliResult seen = status(server.address(), keep);
        QCOMPARE(seen["kept"]["keys"], 3);
        QCOMPARE(seen["other"]["keys"], 21);
        QCOMPARE(purge(server.address(), keep)["removed_keys"], 500);
        QCOMPARE(server.count(), 124);
    }

    void twoLayoutsVersionedSeparately() {
        TestServer server;
        server.fill({.prefix = "web:v7:", .idle = 9000});
        server.fill({.prefix = "web:v8:"});
        server.fill({.prefix = "api:v2:", .idle = 3600});
        const CliResult result =
            purge(server.address(), {"--layout", "web:{version}:{key}", "--layout", "api:{version}:{key}"});
        QCOMPARE(result.states("spared"), "v2=current v8=current");
        QCOMPARE(result["removed_keys"], 100);
    }

    void aLayoutThatCatchesIds() {
        TestServer server;
        for (int user = 0; user < 1200; ++user)
            server.put("user:" + std::to_string(user) + ":cart", user * 10);
        const QStringList layout{"--layout", "user:{version}:{key}"};
        QVERIFY(!status(server.address(), layout).states().contains("dead"));
        QCOMPARE(purge(server.address(), layout).status, 3);
        QCOMPARE(purge(server.address(), layout + QStringList{"--all-but", "1"}).status, 3);
        QCOMPARE(server.count(), 1200);
    }

    void aRefusalAfterASlowConfirmation() {
        TestServer server;
        server.fillUsual();
        PurgeRequest request{.target = server.target(), .rules = accepted};
        request.approve = [&](const Check&) {
            advanceClock(2);
            return !server.run({"CONFIG", "SET", "maxmemory-policy", "allkeys-lfu"}).isNil();
        };
        QCOMPARE(purge(request, {}).end, Report::End::Refused);
        QCOMPARE(server.count(), 620);
    }

    void everyProtectionCountsAtOnceInMidPurge() {
        const Bytes layout(Layout::usualText);
        const std::vector<RulesEdit> protections{[](Rules& rules) { rules.pinned = {"v1"}; },
                                                 [](Rules& rules) { rules.current = {"v1"}; },
                                                 [](Rules& rules) { rules.keepPrevious = 1; },
                                                 [](Rules& rules) { rules.scheme.keepGlobs = {"frag:v1:*"}; },
                                                 [](Rules& rules) { rules.cacheWithoutTtl.clear(); },
                                                 [&](Rules& rules) { rules.dataWithoutTtl = {layout}; },
                                                 [](Rules& rules) { rules.quietSeconds = 9000; }};
        TestServer server;
        for (const Order& order : {Order(), Order{Order::Kind::Force, {"v1"}}, Order{Order::Kind::AllBut, {"v2"}}}) {
            // The quiet period is just what the other two kinds of order skip.
            for (const RulesEdit& protect :
                 std::span(protections).first(protections.size() - (order.kind == Order::Kind::Dead ? 0 : 1))) {
                server.fill({.prefix = "frag:v1:", .count = 10'000, .idle = 3600, .valueBytes = 10, .ttl = 0});
                server.fill({.prefix = "frag:v2:", .count = 200});
                Rules rules{.accepted = true, .cacheWithoutTtl = {layout}};
                purgeWith(
                    server, order, [&] { return rules; },
                    [&] {
                        protect(rules);
                        advanceClock(0.3);
                    });
                const int left = server.count("frag:v1:");
                QVERIFY2(
                    left > 7000 && left <= 9000,
                    qPrintable(QString("%1 left under protection %2").arg(left).arg(&protect - protections.data())));
            }
        }
    }

    void idsUnderLfu() {
        TestServer server({"maxmemory-policy allkeys-lfu"});
        for (int user = 0; user < 1200; ++user)
            server.put("user:" + std::to_string(user) + ":cart", 0);
        for (const char* kept : {"1", "590", "1100"})
            QCOMPARE(purge(server.address(), {"--layout", "user:{version}:{key}", "--all-but", kept}).status, 3);
        QCOMPARE(server.count(), 1200);
    }
};

QTEST_GUILESS_MAIN(SafetyTest)
#include "safety_test.moc"
