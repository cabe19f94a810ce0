#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

#include "core/base/wait.h"
#include "core/history/purge_log.h"
#include "core/purge/purge.h"
#include "core/settings/store.h"
#include <QJsonArray>

using namespace tidemark;

namespace {

constexpr int day = 86400;

CliResult sweep(const QString& address, const QStringList& options = {}, const QString& glob = "q:*") {
    return cli(QStringList{"sweep", address, "--match", glob, "--unused-for", "30d", "--yes", "--json"} + options);
}

} // namespace

/// Removing keys by name that have each gone unused.
class SweepTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void onlyUnusedCacheThatMatchesGoes() {
        TestServer server;
        server.fill({.prefix = "q:old:", .count = 500, .idle = 40 * day});
        server.fill({.prefix = "q:recent:", .idle = 29 * day});
        server.fill({.prefix = "q:record:", .count = 50, .idle = 40 * day, .ttl = 0});
        for (const char* prefix : {"other:", "q:session:", "q:cart:", "q:v7:", "q:spared:"})
            server.fill({.prefix = prefix, .count = 10, .idle = 40 * day});
        server.run({"XADD", "q:events", "*", "a", "b"});
        server.run({"RPUSH", "q:jobs", "a"});
        for (const char* key : {"q:events", "q:jobs"})
            server.age(key, 40 * day);
        const QStringList protections{"--keep", "*:cart:*", "--pin", "shop=v7", "--except", "q:spared:*"};

        const CliResult plan = cli(
            QStringList{"sweep", server.address(), "--match", "q:*", "--unused-for", "30d", "--dry-run"} + protections);
        QCONTAINS(plan.out, "To remove: 500 keys");
        QCONTAINS(plan.out, "q:old:*");
        QCOMPARE(server.count(), 702);

        const CliResult first = sweep(server.address(), protections);
        QCOMPARE(first.status, 0);
        QCOMPARE(first["removed_keys"], 500);
        QCOMPARE(first["unanswered_keys"], 50);
        const CliResult second = sweep(server.address(), protections);
        QCOMPARE(second.status, 3);
        QCONTAINS(second.err, "--without-ttl");
        QCOMPARE(sweep(server.address(), protections + QStringList{"--without-ttl"})["removed_keys"], 50);
        QCOMPARE(server.count(), 152);
        QCONTAINS(readPurgeLog(historyPath(server.target())).value().entries.back().title(), "500 keys of q:* (sweep)");
    }

    void whatIsSavedForALayoutHoldsToo() {
        TestServer server;
        server.fill({.prefix = "q:v1:", .idle = 50 * day, .ttl = 0});
        server.fill({.prefix = "frag:v1:", .idle = 50 * day});
        server.fill({.prefix = "frag:v2:", .idle = 40 * day});
        server.fill({.prefix = "frag:v3:"});
        QVERIFY(SettingsStore().edit(server.target(), [](Rules& rules) {
            rules = {.accepted = true, .keepPrevious = 1, .dataWithoutTtl = {"q:{version}:{key}"}};
        }));
        QCOMPARE(sweep(server.address(), {"--without-ttl"}, "*")["removed_keys"], 100);
        QCOMPARE(server.count("frag:v1:"), 0);
    }

    void aKeyThatIsReadOnAReplicaOrAfterTheCheckStays() {
        TestServer primary;
        TestServer replica;
        replica.replicate(primary);
        primary.fill({.prefix = "q:", .idle = 40 * day});
        replica.awaitSync(primary);
        replica.run({"GET", "q:1"});
        const Report report =
            purge({.target = primary.target(),
                   .rules = [] { return Rules(); },
                   .order = {.kind = Order::Kind::Sweep, .sweep = {.glob = "q:*", .unusedFor = 30 * day}},
                   .approve =
                       [&](const Check&) {
                           primary.run({"GET", "q:2"});
                           replica.run({"GET", "q:3"});
                           return true;
                       }},
                  {});
        QCOMPARE(report.removedKeys(), 97);
        QCOMPARE(primary.count("q:"), 3);
    }

    void aProtectionThatIsSetMeanwhileCounts() {
        for (const RulesEdit& edit : {RulesEdit([](Rules& rules) { rules.pinned = {"v1"}; }),
                                      RulesEdit([](Rules& rules) { rules.scheme.keepGlobs = {"q:*"}; })}) {
            TestServer server;
            server.fill({.prefix = "q:v1:", .idle = 40 * day});
            Rules rules;
            const Report report =
                purge({.target = server.target(),
                       .rules = [&] { return rules; },
                       .order = {.kind = Order::Kind::Sweep, .sweep = {.glob = "q:*", .unusedFor = day}},
                       .approve =
                           [&](const Check& check) {
                               edit(rules);
                               return check.plan.keys() == 100;
                           }},
                      {});
            QCOMPARE(report.removedKeys(), 0);
        }
    }

    void doubtsAndWrongUsageDeleteNothing() {
        TestServer server;
        server.fill({.prefix = "q:cart:", .idle = 40 * day});
        QCOMPARE(sweep(server.address(), {"--keep", "cart"}).status, 3);
        QCOMPARE(sweep(server.address(), {"--read-only"}).status, 2);
        QCOMPARE(sweep(server.address(), {}, "").status, 2);
        QCOMPARE(cli({"sweep", server.address(), "--match", "q:*", "--unused-for", "30d"}).status, 2);
        QCONTAINS(cli({"sweep", server.address(), "--match", "q:*", "--unused-for", "30", "--yes"}).err,
                  "at least an hour");
        server.run({"CONFIG", "SET", "maxmemory-policy", "allkeys-lfu"});
        const CliResult blind = sweep(server.address());
        QCOMPARE(blind.status, 3);
        QCONTAINS(blind.err, "does not record");
        QCOMPARE(server.count(), 100);
    }

    void aCluster() {
        TestCluster cluster;
        cluster.fill({.prefix = "q:", .count = 600, .idle = 40 * day});
        cluster.fill({.prefix = "q:hot:", .count = 60});
        QCOMPARE(sweep(cluster.node(0).address())["removed_keys"], 600);
        QCOMPARE(cluster.count(), 60);
    }

    void aPinOrARollbackTargetHoldsWithNoLayoutGiven() {
        TestServer server;
        for (const auto& [prefix, idle] :
             {std::pair{"q:a41f9c2:page:", 60 * day}, {"q:7be03d1:page:", 40 * day}, {"q:c90d5e8:page:", 0}})
            server.fill({.prefix = prefix, .idle = idle});
        server.fill({.prefix = "alone:v7:page:", .idle = 40 * day});
        for (const auto& [pin, glob] :
             {std::pair{"a41f9", "q:*"}, {"A41F9C2", "q:*"}, {"a41f9c2,7be03d1", "q:*"}, {"7", "alone:*"}})
            QCONTAINS(sweep(server.address(), {"--pin", pin}, glob).err, "Correct the pin");
        QCONTAINS(sweep(server.address(), {"--keep-previous", "1"}).err, "cannot be told");
        QCOMPARE(sweep(server.address(), {"--keep-previous", "1", "--layout", "q:{version}:{key}"})["removed_keys"],
                 100);
        QCOMPARE(server.count("q:7be03d1:"), 100);
    }

    void thePlanNamesEveryPatternAndNothingIsAddedToItLater() {
        TestServer server;
        for (const char* kind : {"feed", "geo", "menu", "price", "tile"})
            server.fill({.prefix = "q:" + Bytes(kind) + ':', .idle = 40 * day});
        server.put("q:schedules", 40 * day);
        server.fill({.prefix = "q:monthly:", .idle = 30 * day + 60});
        QCONTAINS(
            cli({"sweep", server.address(), "--match", "q:*", "--unused-for", "30d", "--without-ttl", "--dry-run"}).out,
            "q:schedules");
        const Sweep seenEarlier{.glob = "q:*", .unusedFor = 30 * day, .asOf = clockNow() - 120, .withoutTtl = true};
        QCOMPARE(purge({.target = server.target(),
                        .rules = [] { return Rules(); },
                        .order = {.kind = Order::Kind::Sweep, .sweep = seenEarlier}},
                       {})
                     .removedKeys(),
                 501);
    }
};

QTEST_GUILESS_MAIN(SweepTest)
#include "sweep_test.moc"
