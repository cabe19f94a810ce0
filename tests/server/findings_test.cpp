#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

constexpr int hour = 3600;

CliResult check(const TestServer& server, const QStringList& options = {}) {
    return cli(QStringList{"check", server.address(), "--json"} + options);
}

/// The ids of the warnings and worse, by name.
QString raised(const TestServer& server) {
    QStringList ids;
    for (const auto& finding : status(server.address())["findings"].toArray())
        if (finding.toObject()["severity"] != "info")
            ids << finding.toObject()["id"].toString();
    ids.sort();
    return ids.join(' ');
}

} // namespace

/// Each finding is raised on a real server, and then cleared.
class FindingsTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void aHealthyCacheRaisesNothing() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v1:", .count = 1000, .ttl = hour});
        server.fill({.prefix = "session:", .ttl = hour});
        const Traffic traffic(server.target(), "frag:v1:");
        const CliResult result = cli({"check", server.address()});
        QCOMPARE(result.status, 0);
        QVERIFY2(result.out.startsWith("TIDEMARK OK: All is well") &&
                     result.out.contains(QRegularExpression(R"( \| used=\d+B;;[1-9]\d+;0;[1-9]\d+ dead=0B)")),
                 qPrintable(result.out));
    }

    void aFullLfuCacheThatIsDoingItsJobRaisesNothing() {
        TestServer server({"maxmemory 12mb", "maxmemory-policy allkeys-lfu"});
        server.fill({.prefix = "frag:v0:", .count = 3000, .valueBytes = 5000});
        server.fill({.prefix = "frag:v1:", .count = 500});
        server.put("frag:v1:how-to-pick-a-lock", 0);
        const Traffic hot(server.target(), "frag:v1:", 500);
        const ColdScan some(server.target());
        waitFor([&] { return server.info().counters.evicted > 3000; });
        const CliResult result = check(server);
        QVERIFY2(result.status == 0, qPrintable(result.out));
        QCOMPARE(result.finding("over_red_line")["severity"], "info");
    }

    void roomAndDeadGenerations() {
        TestServer server({"maxmemory 16mb"});
        server.fill({.prefix = "frag:v1:", .count = 900, .idle = hour, .valueBytes = 5000, .ttl = hour});
        server.fill({.prefix = "frag:v2:", .count = 900, .idle = hour, .valueBytes = 5000, .ttl = hour});
        server.fill({.prefix = "frag:v3:", .count = 600, .valueBytes = 5000, .ttl = hour});
        QCOMPARE(raised(server), "dead_generations deploy_wont_fit over_red_line");
        const CliResult over = check(server);
        QCOMPARE(over.status, 2);
        for (const char* remedy : {"/0' --layout 'frag:{version}:{key}'\n", "# Or raise the limit"})
            QCONTAINS(over.finding("over_red_line")["fix"].toString(), remedy);
        {
            const ColdScan writer(server.target());
            QTRY_VERIFY_WITH_TIMEOUT(check(server).findings().contains("writes_refused"), patienceMillis);
        }
        QCOMPARE(purge(server.address(), {"--all-but", "v3", "--current", "v3"}).status, 0);
        server.run({"CONFIG", "SET", "maxmemory", "64mb"});
        QVERIFY(server.info().counters.refusedWrites > 0); // but none is happening now
        QCOMPARE(check(server).status, 0);
    }

    void noLimit() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .ttl = hour});
        QCOMPARE(check(server).findings(), QStringList({"no_limit", "layout_proposed"}));
        server.run({"CONFIG", "SET", "maxmemory", "64mb"});
        QCOMPARE(check(server).findings(), QStringList{"layout_proposed"});
    }

    void keysWithoutTtl() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v1:", .ttl = 0});
        QCOMPARE(check(server).status, 1);
        QCONTAINS(status(server.address()).finding("keys_without_ttl")["message"].toString(),
                  "100 keys of v1 have no TTL");
        server.fill({.prefix = "frag:v1:", .count = 70, .ttl = hour});
        QCONTAINS(status(server.address()).finding("keys_without_ttl")["message"].toString(),
                  "a plain SET, which clears a key's TTL, or an HSET");
        server.fill({.prefix = "frag:v1:", .ttl = hour});
        QCOMPARE(raised(server), "");
    }

    void nothingEvictable() {
        TestServer server({"maxmemory 64mb", "maxmemory-policy volatile-lru"});
        server.fill({.prefix = "page:", .ttl = 0});
        QCOMPARE(raised(server), "nothing_evictable");
        server.fill({.prefix = "page:", .ttl = hour});
        QCOMPARE(raised(server), "");
    }

    void evictionRisksData() {
        TestServer server({"maxmemory 64mb", "maxmemory-policy allkeys-lru"});
        server.fill({.prefix = "frag:v1:", .ttl = hour});
        server.fill({.prefix = "app:queue:SECRET", .count = 3, .ttl = 0});
        QCOMPARE(raised(server), "eviction_risks_data");
        QVERIFY(!status(server.address()).out.contains("SECRET"));
        server.run({"CONFIG", "SET", "maxmemory-policy", "volatile-lru"});
        QCOMPARE(raised(server), "");
        server.fill({.prefix = "frag:v1:session:", .count = 3, .ttl = hour});
        QCOMPARE(raised(server), "eviction_risks_data");
    }

    void evictionChurn() {
        TestServer server({"maxmemory 6mb", "maxmemory-policy allkeys-lru"});
        server.fill({.prefix = "frag:v1:", .count = 1000, .valueBytes = 5000, .ttl = hour});
        const Bytes hot = server.keys("frag:v1:").front();
        Commands reads;
        for (int i = 0; i < 20'000; ++i)
            reads.add({"EXISTS", hot});
        server.run({"CONFIG", "SET", "maxmemory", "0"});
        server.connection().call(reads);
        server.run({"CONFIG", "SET", "maxmemory", "6mb"});
        {
            const ColdScan crawler(server.target());
            QTRY_CONTAINS(check(server).finding("eviction_churn")["message"].toString(), "raise the limit");
        }
        QVERIFY(!check(server).findings().contains("eviction_churn"));
    }

    void processExceedsLimit() {
        TestServer server;
        server.fill({.prefix = "page:", .count = 200'000, .valueBytes = 400, .ttl = hour});
        server.run({"EVAL", "for i = 0, 199999 do if i % 16 ~= 0 then redis.call('DEL', 'page:' .. i) end end", "0"});
        server.run({"CONFIG", "SET", "maxmemory", "32mb"});
        QTRY_COMPARE_WITH_TIMEOUT(raised(server), "process_exceeds_limit", patienceMillis);
        QCONTAINS(status(server.address()).out, "fragmentation");
        server.run({"CONFIG", "SET", "maxmemory", std::to_string(server.info().hostMemory.value() / 100 * 95)});
        QCONTAINS(status(server.address()).out, "95% of its host's RAM");
        server.run({"CONFIG", "SET", "maxmemory", "256mb"});
        QCOMPARE(raised(server), "");
    }

    void clockSkew() {
        // A test cannot set one process's clock, so a relay in front of the replica changes the time that it reports.
        TestServer primary({"maxmemory 64mb"});
        const quint16 announced = freePort();
        TestServer replica({QString("replica-announce-port %1").arg(announced)});
        replica.replicate(primary);
        std::atomic<qint64> skew = -300;
        const Relay::Rewrite shift = [&](QByteArray bytes) {
            if (const qsizetype field = bytes.indexOf("server_time_usec:"); field >= 0)
                bytes.replace(field + 17, 10, QByteArray::number(bytes.mid(field + 17, 10).toLongLong() + skew));
            return bytes;
        };
        const Relay clock(replica.port(), {.rewrite = shift, .port = announced});
        QCONTAINS(status(primary.address()).finding("clock_skew")["message"].toString(), "5 min behind");
        skew = 0;
        QCOMPARE(raised(primary), "");
    }

    void whatCannotBeKnownIsUnknown() {
        const CliResult down = cli({"check", QString("127.0.0.1:%1").arg(freePort())});
        QCOMPARE(down.status, 3);
        QVERIFY(down.out.startsWith("TIDEMARK UNKNOWN: Nothing is listening"));
        QCOMPARE(cli({"check"}).status, 3);
        QCOMPARE(cli({"check", "cache:1", "--limit", "lots"}).status, 3);
        QCOMPARE(check(TestServer({"rename-command INFO \"\""})).status, 3);
    }

    void namesStayPlainTextInMetricsAndMarkdown() {
        TestServer server({"maxmemory 64mb"});
        for (const char* version : {"a\"} 1\nevil{x=\"", "back\\slash\xff", "**b**|[x](y)<i>@here"})
            server.fill({.prefix = "frag:" + Bytes(version) + ':'});
        const QStringList look{"status", server.address(), "--layout", "frag:{version:any}:{key}"};
        const QString metrics = cli(look + QStringList{"--prometheus"}).out;
        QCOMPARE(metrics.count("\ntidemark_generation_keys{"), 3);
        QCONTAINS(metrics, "tidemark_memory_limit_bytes{server=\"" + server.address() + "\",node=\"" +
                               server.address() + "\"} 67108864\n");
        writeFile(m_home.path() + "/metrics", metrics.toUtf8());
        QProcess promtool;
        promtool.setStandardInputFile(m_home.path() + "/metrics");
        promtool.start(toolPath("promtool"), {"check", "metrics"});
        QVERIFY(promtool.waitForFinished());
        QCOMPARE(promtool.readAllStandardError(), "");
        QCOMPARE(promtool.exitCode(), 0);

        QCONTAINS(cli(look + QStringList{"--markdown"}).out, "| \\*\\*b\\*\\*\\|\\[x\\](y)\\<i\\>@\u2060here | Live |");
        QCOMPARE(cli(QStringList{"check"} + look.mid(1)).out.count('|'), 1);
    }

    void aFullServerIsNeverToldToChangeItsPolicy() {
        for (const char* policy : {"volatile-lru", "allkeys-lru", "noeviction"}) {
            TestServer server({"maxmemory 6mb", QString("maxmemory-policy ") + policy});
            server.fill({.prefix = "order:", .count = 500, .ttl = 0});
            server.fill({.prefix = "session:", .ttl = hour});
            const Traffic sessions(server.target(), "session:");
            const ColdScan crawler(server.target());
            waitFor([&] { return server.info().counters.evicted > 0 || server.info().counters.refusedWrites > 0; });
            const CliResult result = check(server);
            QVERIFY(result.findings().contains("over_red_line"));
            QVERIFY2(!result.out.contains("maxmemory-policy"), qPrintable(result.out));
        }
    }

    void aFailedSaveIsCriticalInEveryDatabase() {
        const QTemporaryDir folder;
        QDir(folder.path()).mkdir("gone");
        TestServer server({"save 3600 1", "dir " + folder.filePath("gone")});
        server.fillUsual();
        QVERIFY(QDir(folder.filePath("gone")).removeRecursively());
        server.run({"BGSAVE"});
        waitFor([&] { return server.infoField("rdb_last_bgsave_status") == "err"; });
        for (const char* database : {"/0", "/1"}) {
            const CliResult result = cli({"check", server.address() + database});
            QCOMPARE(result.status, 2);
            QCONTAINS(result.out, "refusing writes, because its last save");
        }
    }

    void aLayoutThatMatchesNothingIsNotOk() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "shop:v1:"});
        QCOMPARE(check(server, {"--layout", "shpo:{version}:{key}"}).status, 1);
        QCOMPARE(cli({"check", server.address() + "/1", "--layout", "shop:{version}:{key}"}).status, 1);
        QCOMPARE(check(server, {"--layout", "shop:{version}:{key}"}).status, 0);
    }

    void hashesWhoseFieldsExpireAreNotSaidToLast() {
        TestServer server({"maxmemory 64mb"});
        for (int i = 0; i < 50; ++i) {
            const Bytes key = "frag:v1:" + std::to_string(i);
            server.run({"HSET", key, "field", "value"});
            if (server.connection().ask({"HEXPIRE", key, "3600", "FIELDS", "1", "field"}).isError())
                QSKIP("Fields have no TTLs on this server.");
        }
        QCOMPARE(raised(server), "");
        QVERIFY(!cli({"status", server.address()}).out.contains("never"));
    }

    void directoriesAndNamesGetNoHint() {
        TestServer server;
        for (const char* prefix :
             {"views/products/show:bc0af7fb97ed497d182d8236f6c5b18d/products/", "views/reviews/_row:9f8e7d6/",
              "app|tree|team-", "app|managed|team-", "frag:blue:", "frag:green:"})
            server.fill({.prefix = prefix});
        const auto hint = [&](const char* layout) {
            return status(server.address(), {"--layout", layout}).finding("version_shape")["message"].toString();
        };
        QCOMPARE(hint("views/{version:hex}/{key}"), "");
        QCOMPARE(hint("app|{version}|{key}"), "");
        QCONTAINS(hint("frag:{version}:{key}"), "frag:{version:any}:{key}");
    }
};

QTEST_GUILESS_MAIN(FindingsTest)
#include "findings_test.moc"
