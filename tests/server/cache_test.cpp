#include "core/settings/store.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

namespace {

const QList<QStringList>& everyOrder() {
    static const QList<QStringList> orders{
        {}, {"--force", "v2"}, {"--all-but", "v3"}, {"--all-but", "v3", "--current", "v3"}};
    return orders;
}

} // namespace

/// Is it cache? What is not stays, under every kind of order.
class CacheTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void recordsWithNoTtlWaitForTheirOwner() {
        TestServer server;
        server.fill({.prefix = "user:v2:", .idle = 9000, .ttl = 0});
        server.fill({.prefix = "user:v3:", .ttl = 0});
        const QStringList layout{"--layout", "user:{version}:{key}"};
        for (const QStringList& order : everyOrder()) {
            const CliResult result = purge(server.address(), layout + order);
            QCOMPARE(result.status, 3);
            QCOMPARE(result["unanswered_keys"], 100);
            QCONTAINS(result.err, "--without-ttl");
        }
        const CliResult seen = status(server.address(), layout);
        QVERIFY(seen.findings().contains("dead_without_ttl") && !seen.findings().contains("dead_generations"));
        QVERIFY(seen.finding("dead_without_ttl")["fix"].isNull());
        QCOMPARE(server.count(), 200);
        QCOMPARE(purge(server.address(), layout + QStringList{"--without-ttl"})["removed_keys"], 100);
    }

    void theAnswerIsForOneLayoutAndANoPrevails() {
        const ScratchHome home;
        TestServer server;
        for (const Bytes family : {"page", "user"}) {
            server.fill({.prefix = family + ":v1:", .idle = 9000, .ttl = 0});
            server.fill({.prefix = family + ":v2:", .ttl = 0});
        }
        const QStringList layouts{"--layout", "page:{version}:{key}", "--layout", "user:{version}:{key}"};
        QVERIFY(SettingsStore().edit(server.target(),
                                     [](Rules& rules) { rules.cacheWithoutTtl = {"page:{version}:{key}"}; }));
        QCOMPARE(purge(server.address(), layouts).status, 3);
        QCOMPARE(server.count("page:"), 100);
        QVERIFY(SettingsStore().edit(server.target(),
                                     [](Rules& rules) { rules.dataWithoutTtl = {"user:{version}:{key}"}; }));
        QCOMPARE(purge(server.address(), layouts + QStringList{"--without-ttl"}).status, 0);
        QCOMPARE(server.count("user:"), 200);
    }

    void streamsJobsSessionsAndLocksStayInAnyCase() {
        for (const QStringList& order : everyOrder()) {
            TestServer server;
            server.fillUsual();
            server.run({"XADD", "frag:v2:events", "*", "order", "1"});
            server.run({"EXPIRE", "frag:v2:events", "9000"});
            server.run({"RPUSH", "frag:v2:mail", "job"});
            server.run({"RPUSH", "frag:v2:recent", "page"});
            server.run({"EXPIRE", "frag:v2:recent", "9000"});
            server.run({"SET", "frag:v2:plain", "text"});
            for (const Bytes name : {"events", "mail", "recent", "plain"})
                server.age("frag:v2:" + name, 3600);
            for (const Bytes name :
                 {"PHPSESSID:7", "JSESSIONID:7", "usersession:7", "redlock:a", "mutex:a", "semaphore:a", "lockfiles:a",
                  "jobqueue", "bull:mail:1", "sidekiq:retry", "celery-task-meta-1", "idempotency:1"})
                server.put("frag:v2:" + name, 3600);
            QCOMPARE(status(server.address())["kept"]["keys"], 14);
            const CliResult first = purge(server.address(), order);
            QCOMPARE(first.entry("v2", "purged")["keys"], 201);
            QCOMPARE(first["kept_keys"], 14);
            QCOMPARE(first.status, 0);
            // The one key with no TTL fails no later purge, and raises nothing.
            QCOMPARE(purge(server.address(), order).status, 0);
            QVERIFY(!status(server.address()).findings().contains("dead_without_ttl"));
            QCOMPARE(server.count("frag:v2:"), 15);
            purge(server.address(), {"--force", "v2", "--without-ttl"}); // alone, it is a stray
            QCOMPARE(server.count("frag:v2:"), 14);
        }
    }

    void aKeepWordInTheLayoutItself() {
        TestServer server;
        server.fill({.prefix = "app:v1:session:", .idle = 9000});
        server.fill({.prefix = "app:v2:session:"});
        QCOMPARE(purge(server.address(), {"--layout", "app:{version}:session:{key}"})["kept_keys"], 200);
        QCOMPARE(server.count(), 200);
    }

    void aCounterThatIsRaisedAllTheTime() {
        TestServer server;
        server.fillUsual();
        server.run({"SET", "frag:v2:hits", "1", "EX", "9000"});
        for (const QStringList& order : {QStringList(), {"--all-but", "v3"}}) {
            server.run({"INCR", "frag:v2:hits"});
            QCOMPARE(purge(server.address(), order).status, 0);
            QCOMPARE(server.count("frag:v2:hits"), 1);
        }
    }

    void aKeepRuleThatMissesWhatItWasMeantFor_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("meant");
        for (const auto& [rule, meant] : {std::pair{"cart:*", "*cart:*"},
                                          {"cart", "*cart*"},
                                          {"*:Cart:*", "*:cart:*"},
                                          {"*:basket:*,*:cart:*", "*:cart:*"},
                                          {"'*:cart:*'", "*:cart:*"},
                                          {"^frag:.*:cart:.*$", "frag:*:cart:*"},
                                          {"frag:v2:cart:", "frag:v2:cart:*"},
                                          {"frag:{version}:cart:*", "frag:*:cart:*"}})
            QTest::newRow(rule) << rule << meant;
    }
    void aKeepRuleThatMissesWhatItWasMeantFor() {
        QFETCH(const QString, rule);
        QFETCH(const QString, meant);
        TestServer server;
        server.fillUsual();
        server.fill({.prefix = "frag:v2:cart:", .count = 7, .idle = 3600});
        const CliResult refused = purge(server.address(), {"--keep", rule});
        QCOMPARE(refused.status, 3);
        QCOMPARE(refused.err.trimmed().section("write ", -1), meant);
        QCOMPARE(purge(server.address(), {"--keep", meant, "--keep", "*:wishlist:*"})["removed_keys"], 500);
        QCOMPARE(server.count("frag:v2:"), 7);
    }

    void whereCacheCannotBeToldFromDataNothingGoes() {
        for (const char* command : {"type", "pttl"}) {
            TestServer server({QString("user default on nopass ~* +@all -") + command});
            server.fillUsual();
            for (const QStringList& order : everyOrder())
                QCONTAINS(purge(server.address(), order).err, "does not allow " + QString(command).toUpper());
            QCOMPARE(server.count(), 620);
        }
    }

    void thePlanShowsEnoughToCatchAMistake() {
        TestServer server;
        server.fill({.prefix = "frag:v1:page:", .count = 75, .idle = 7200});
        server.fill({.prefix = "frag:v1:invoice:", .count = 25, .idle = 7200, .ttl = 0});
        server.fill({.prefix = "frag:v2:page:"});
        const QString plan = cli({"purge", server.address(), "--layout", "frag:{version}:{key}", "--dry-run"}).out;
        QCONTAINS(
            plan,
            QRegularExpression(
                R"(frag +v1 +75 .* 2 h ago +25% +dead: replaced by v2 +frag:v1:page:\* \(75%\), frag:v1:invoice:\* )"));
        QCONTAINS(plan, "Left, with no TTL: 25 keys");
    }
};

QTEST_GUILESS_MAIN(CacheTest)
#include "cache_test.moc"
