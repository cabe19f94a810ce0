#include "tests/support/relay.h"
#include "tests/support/watcher.h"

using namespace tidemark;

class WatchTest : public QObject {
    Q_OBJECT

private slots:
    void followsADeployAndARollback() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 20'000, .idle = 30});
        Watcher watcher(server.target(), {.quietSeconds = 2});
        QTRY_VERIFY_WITH_TIMEOUT(watcher.picture().keyspace.walked, patienceMillis);
        server.fill({.prefix = "frag:v2:", .count = 2000});
        {
            const Traffic traffic(server.target(), "frag:v2:", 500);
            QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=current", patienceMillis);
            QTRY_COMPARE_WITH_TIMEOUT(watcher.picture().named("v2")->measure.keys.value, 2000.0, patienceMillis);
        }
        const Traffic back(server.target(), "frag:v1:", 5000);
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=current v2=dead", patienceMillis);
    }

    void itsOwnProbesAreNotReads() {
        TestServer server;
        server.fillUsual();
        server.run({"SET", "deployed", "v3"});
        Watcher watcher(server.target(), {.scheme = {.pointerKeys = {"deployed"}}});
        const auto before = server.info().counters.hits.value();
        const double first = watcher.picture().server.info.at;
        QTRY_VERIFY_WITH_TIMEOUT(watcher.picture().server.info.at > first + 2, patienceMillis);
        QVERIFY(server.info().counters.hits > before + 100);
        QCOMPARE(watcher.picture().server.minuteRates.reads(), 0.0);
        const Traffic halfMisses(server.target(), "frag:v3:", 200);
        QTRY_VERIFY_WITH_TIMEOUT(std::abs(watcher.picture().server.rates.hitRatio().value_or(0) - 0.5) < 0.001,
                                 patienceMillis);
    }

    void aPolicySwitchMakesEverythingUnsureForAQuietPeriod() {
        TestServer server;
        server.fillUsual();
        const Traffic traffic(server.target(), "frag:v3:");
        Watcher watcher(server.target(), {.quietSeconds = 4});
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=dead v3=current", patienceMillis);
        server.run({"CONFIG", "SET", "maxmemory-policy", "allkeys-lfu"});
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=unsure v2=unsure v3=unsure", patienceMillis);
        server.run({"CONFIG", "SET", "maxmemory-policy", "noeviction"});
        // Valkey 9 overwrites a key's idle time when its counter is asked for, and it is then not to be believed.
        const auto isOverwritten = [&](const Fill& fill) {
            return fill.idle > 0 && std::ranges::any_of(server.keys(fill.prefix), [&](const Bytes& key) {
                       return server.run({"OBJECT", "IDLETIME", key}).integer().value() / 1000 != fill.idle / 1000;
                   });
        };
        if (std::ranges::any_of(usualKeys(), isOverwritten)) {
            QTRY_VERIFY_WITH_TIMEOUT(watcher.picture().named("v1")->verdict.reason.contains("cannot be true"),
                                     patienceMillis);
            return;
        }
        QTRY_VERIFY_WITH_TIMEOUT(watcher.picture().named("v1")->verdict.reason.contains("policy switch"),
                                 patienceMillis);
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=dead v3=current", patienceMillis);
    }

    void comesBackAsTheSameUserOnTheSameDatabase() {
        TestServer server({"requirepass right", "user app on >pw ~* +@all"});
        server.run({"SELECT", "3"});
        server.fillUsual();
        Relay link(server.port());
        Watcher watcher({.port = link.target().port, .database = 3, .user = "app", .password = "pw"});
        QTRY_COMPARE_WITH_TIMEOUT(watcher.states(), "v1=dead v2=dead v3=current", patienceMillis);
        link.setSilent(true);
        QTRY_VERIFY_WITH_TIMEOUT(watcher.latest().trouble, patienceMillis);
        QVERIFY(watcher.latest().picture != nullptr);
        link.setSilent(false);
        QTRY_VERIFY_WITH_TIMEOUT(!watcher.latest().trouble, patienceMillis);
        QCOMPARE(watcher.states(), "v1=dead v2=dead v3=current");
        QCONTAINS(printable(server.run({"CLIENT", "LIST"}).text()), "user=app");
    }

    void survivesARestartedForwardAndALoadingServer() {
        const QTemporaryDir data;
        const quint16 port = freePort();
        auto server = std::make_unique<TestServer>(QStringList{"dir " + data.path()}, port);
        server->fill({.prefix = "frag:v1:", .count = 2000, .valueBytes = 20'000}); // it answers after each 2 MB
        server->run({"SAVE"});
        auto forward = std::make_unique<Relay>(port);
        const Target target = forward->target();
        Watcher watcher(target);
        QCOMPARE(watcher.states(), "v1=current");
        forward.reset();
        QTRY_VERIFY_WITH_TIMEOUT(watcher.latest().trouble, patienceMillis);
        forward = std::make_unique<Relay>(port, Relay::Options{.port = target.port});
        QTRY_VERIFY_WITH_TIMEOUT(!watcher.latest().trouble, patienceMillis);

        server.reset();
        const PrivateServer loading(
            {"bind 127.0.0.1", QString("port %1").arg(port), "dir " + data.path(), "key-load-delay 3000"});
        QTRY_VERIFY_WITH_TIMEOUT(watcher.latest().trouble.value_or("").contains("loading"), patienceMillis);
        QTRY_VERIFY_WITH_TIMEOUT(!watcher.latest().trouble, patienceMillis);
        QVERIFY(watcher.picture().server.minuteRates.reads().value_or(0) == 0);
    }

    void connectionsDoNotPileUp() {
        TestServer server;
        server.fillUsual();
        Watcher watcher(server.target());
        for (int i = 0; i < 100; ++i) {
            const Bytes connections = server.infoField("total_connections_received");
            QVERIFY(watcher.shelf.home().edit([i](Rules& rules) {
                rules.ignoreReplicas = i % 2 == 0;
                rules.scheme.keepGlobs = {std::to_string(i)};
            }));
            watcher.watch.wake(); // reconnects
            waitFor([&] { return server.infoField("total_connections_received") != connections; });
        }
        // Ours and the watch's. A walk adds one for a moment, so QTRY_COMPARE's second look could fail.
        QVERIFY(QTest::qWaitFor([&] { return std::stoi(server.infoField("connected_clients")) <= 2; }, patienceMillis));
    }
};

QTEST_GUILESS_MAIN(WatchTest)
#include "watch_test.moc"
