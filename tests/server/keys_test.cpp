#include "core/census/observe.h"
#include "core/health/keyspace_findings.h"
#include "core/verdict/compose.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

#include <QJsonArray>

using namespace tidemark;

namespace {

constexpr int day = 86400;

QJsonObject patternIn(const CliResult& result, const QString& pattern) {
    for (const auto& entry : result["patterns"].toArray())
        if (entry.toObject().value("pattern") == pattern)
            return entry.toObject();
    return {};
}

} // namespace

/// Where the memory is, with no layout.
class KeysTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void everyDatabaseByPatternWithNoIdleTimeReset() {
        TestServer server;
        server.fill({.prefix = "pricing:quote:", .count = 6000, .idle = 41 * day, .valueBytes = 3000, .ttl = 0});
        server.fill({.prefix = "session:SECRET", .count = 30, .valueBytes = 20'000});
        const qint64 quoteBytes = server.memoryUsage("pricing:");
        server.run({"SELECT", "3"});
        server.fill({.prefix = "blob:", .count = 5000});
        server.run({"SETRANGE", "blob:77", "8000000", "x"});

        for (const QStringList& effort : {QStringList(), QStringList{"--exact"}}) {
            const CliResult result = cli(QStringList{"keys", server.address(), "--json"} + effort);
            QCOMPARE(result.status, 0);
            const QJsonObject quotes = result["patterns"][0].toObject();
            QCOMPARE(quotes["pattern"], "pricing:quote:*");
            QCOMPARE(quotes["keys"], 6000);
            QCOMPARE(quotes["bytes"], quoteBytes);
            QCOMPARE(quotes["bytes_margin"], 0);
            QCOMPARE(quotes["keys_without_ttl"], 6000);
            QVERIFY(quotes["idle_seconds"].toInt() >= 41 * day - 2);
            QCOMPARE(patternIn(result, "blob:*")["database"], 3);
            QCOMPARE(result["largest"][0]["key"], "blob:77");
            QCOMPARE(result["largest"][0]["type"], "string");
            QVERIFY(!result.out.contains("SECRET"));
        }
        // A sample would miss the one large key.
        const QStringList found = status(server.address()).findings();
        for (const char* id : {"long_unused", "never_expires", "large_key"})
            QVERIFY2(found.contains(id), id);

        const CliResult quick = cli({"keys", server.address(), "--json", "--quick", "--match", "pricing:*"});
        QCOMPARE(quick["patterns"].toArray().size(), 1);
        QVERIFY(quick["patterns"][0]["bytes_margin"].toInt() > 0);
        QVERIFY(std::abs(quick["patterns"][0]["bytes"].toDouble() / static_cast<double>(quoteBytes) - 1) < 0.05);
        server.run({"SELECT", "0"});
        QVERIFY(server.run({"OBJECT", "IDLETIME", "pricing:quote:1"}).integer() >= 41 * day);
    }

    void anIdleTimeThatARestartBoundsIsALeast() {
        TestServer first;
        first.fill({.prefix = "old:", .idle = 41 * day});
        first.run({"SAVE"});
        const TestServer restarted({"dir " + first.folder()});
        QCONTAINS(cli({"keys", restarted.address()}).out, "at least");
        QVERIFY(!cli({"keys", first.address()}).out.contains("at least"));
    }

    void underLfuLastUsesAreUnknown() {
        TestServer server({"maxmemory-policy allkeys-lfu"});
        server.fill({.prefix = "page:"});
        const CliResult result = cli({"keys", server.address(), "--json"});
        QCOMPARE(patternIn(result, "page:*")["idle_seconds"], QJsonValue());
        QCONTAINS(cli({"keys", server.address()}).out, "does not record");
    }

    void aCluster() {
        TestCluster cluster;
        cluster.fill({.prefix = "page:", .count = 900});
        QCOMPARE(patternIn(cli({"keys", cluster.node(0).address(), "--json"}), "page:*")["keys"], 900);
    }

    void aFewKeysThatKeepAGenerationAliveAreNamed() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "frag:v1:", .count = 2000, .idle = 9000});
        server.fill({.prefix = "frag:v2:", .count = 2000});
        server.age("frag:v1:900", 5000);
        const Traffic straggler(server.target(), "frag:v1:", 4);
        const QJsonObject finding =
            status(server.address(), {"--layout", "frag:{version}:{key}"}).finding("held_by_few_keys");
        QCONTAINS(finding["message"].toString(), "kept alive by 5 keys");
        QCONTAINS(finding["message"].toString(), "frag:v1:3");
        QCONTAINS(finding["fix"].toString(), "--match 'frag:v1:*' --unused-for 1h");
        QCOMPARE(cli({"sweep", server.address(), "--match", "frag:v1:*", "--unused-for", "1h", "--yes",
                      "--json"})["removed_keys"],
                 1996);
    }

    void onlyClientsFromBeforeTheDeployAreSuspected() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 200, .idle = 9000});
        server.fill({.prefix = "frag:v2:", .count = 200});
        server.age("frag:v1:7", 0);
        server.run({"CLIENT", "SETNAME", "web-old"});
        Server own(server.target(), {});
        Picture picture = compose(observe(own, {}, Effort::Exact), {});
        QCONTAINS(printable(server.run({"CLIENT", "LIST"}).text()), "name=tidemark ");
        std::vector<Client> clients = listClients(own);
        QCOMPARE(clients.size(), 1U);
        clients.front().age = 10'000;
        clients.push_back({.host = "10.0.0.2", .name = "web-new", .age = 8000});
        picture.server.clients = std::make_shared<const std::vector<Client>>(clients);
        const QString detail = heldByFewKeys(picture).value().detail;
        QCONTAINS(detail, "As a guess");
        QVERIFY2(detail.contains("web-old") && !detail.contains("web-new"), qPrintable(detail));
    }
};

QTEST_GUILESS_MAIN(KeysTest)
#include "keys_test.moc"
