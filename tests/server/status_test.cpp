#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

double sumOfLayers(const CliResult& result) {
    double bytes =
        result["kept"]["bytes"].toDouble() + result["other"]["bytes"].toDouble() + result["overhead_bytes"].toDouble();
    for (const auto& generation : result["generations"].toArray())
        bytes += generation.toObject()["bytes"].toDouble();
    for (const auto& database : result["databases"].toArray())
        bytes += database.toObject()["number"] == 0 ? 0 : database.toObject()["bytes"].toDouble();
    return bytes;
}

} // namespace

class StatusTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void agreesWithMemoryUsage() {
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        server.fill({.prefix = "frag:v3:", .ttl = 0});
        server.fill({.prefix = "frag:v3:timed:", .count = 40, .ttl = 600});
        const CliResult result = status(server.address());
        QCOMPARE(result.status, 0);
        QCOMPARE(result.states(), "v1=dead v2=dead v3=current");
        const QJsonValue v3 = result.entry("v3");
        QCOMPARE(v3["keys"], 140);
        QCOMPARE(v3["bytes"].toInteger(), server.memoryUsage("frag:v3:"));
        QCOMPARE(v3["bytes_margin"], 0);
        QCOMPARE(v3["keys_without_ttl"], 100);
        QVERIFY(std::abs(result.entry("v2")["idle_seconds"].toInt() - 3600) < 30);
        QCOMPARE(result["memory"]["limit_bytes"], 64 << 20);
        QCOMPARE(result["memory"]["policy"], "noeviction");
        QCOMPARE(result["memory"]["over_red_line"], false);
        QCOMPARE(result.findings(), QStringList({"dead_generations", "keys_without_ttl", "layout_proposed"}));
    }

    void estimatesHoldTheirMargins() {
        TestServer server;
        for (int size = 1; size <= 6; ++size) {
            server.fill({.prefix = "frag:v1:" + std::to_string(size) + ':',
                         .count = 15'000,
                         .idle = 3600,
                         .valueBytes = 20 << size});
            server.fill({.prefix = "frag:v2:" + std::to_string(size) + ':', .count = 5000, .valueBytes = 50 * size});
        }
        const auto truth = static_cast<double>(server.memoryUsage("frag:v1:"));
        const Relay distant(server.port(), {.roundTrip = 0.02}); // makes the walk use many lanes
        for (const QString& address : {server.address(), distant.address()}) {
            const QJsonValue full = status(address).entry("v1");
            QCOMPARE(full["keys"], 90'000);
            QVERIFY(full["bytes_margin"].toDouble() <= truth * 0.02);
            QVERIFY(std::abs(full["bytes"].toDouble() - truth) <= full["bytes_margin"].toDouble() * 2.5);
        }
        const QJsonValue quick = status(server.address(), {"--quick"}).entry("v1");
        QVERIFY(quick["keys_margin"].toDouble() > 0);
        QVERIFY(std::abs(quick["bytes"].toDouble() - truth) <= quick["bytes_margin"].toDouble() * 2.5);
        QCOMPARE(status(server.address(), {"--exact"}).entry("v1")["bytes"].toDouble(), truth);
    }

    void giantKeysDoNotGoUnnoticed() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 150'000, .valueBytes = 10});
        server.fill({.prefix = "frag:v1:giant:", .count = 2, .valueBytes = 20 << 20});
        const auto truth = static_cast<double>(server.memoryUsage("frag:v1:"));
        QVERIFY(std::abs(status(server.address()).entry("v1")["bytes"].toDouble() / truth - 1) < 0.02);
        const QJsonValue quick = status(server.address(), {"--quick"}).entry("v1");
        QVERIFY(quick["bytes_margin"].isNull() || quick["bytes"].toDouble() > truth / 2);
        QVERIFY(purge(server.address(), {"--force", "v1"})["expected_bytes"].toDouble() > truth * 0.98);
    }

    void tinyKeysInTwoDatabasesAddUp() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 30'000, .valueBytes = 1, .ttl = 9000});
        server.run({"SELECT", "1"});
        server.fill({.prefix = "frag:v9:", .count = 20'000, .valueBytes = 1, .ttl = 9000});
        const CliResult result = status(server.address());
        QCOMPARE(result.states(), "v1=current");
        QVERIFY(std::abs(sumOfLayers(result) - result["memory"]["used_bytes"].toDouble()) <= 2);
        QCOMPARE(status(server.address() + "/1").states(), "v9=current");
        QCONTAINS(cli({"status", server.address() + "/2"}).out, "Database 0 has 30,000 keys");
    }

    void resetsNoIdleTime() {
        TestServer server;
        server.fillUsual();
        for (const char* effort : {"--quick", "--exact"})
            QCOMPARE(status(server.address(), {effort}).status, 0);
        QCOMPARE(cli({"layouts", server.address()}).status, 0);
        for (const Bytes& key : server.keys("frag:v2:"))
            QVERIFY(server.run({"OBJECT", "IDLETIME", key}).integer() >= 3599);
    }

    void withNoLimitOneCanBeGiven() {
        TestServer server;
        server.fillUsual();
        const CliResult unlimited = status(server.address());
        QVERIFY(unlimited["memory"]["limit_bytes"].isNull() && unlimited["memory"]["used_ratio"].isNull());
        QVERIFY(unlimited.findings().contains("no_limit"));
        QCOMPARE(status(server.address(), {"--limit", "0,5 MB"})["memory"]["over_red_line"], true);
        QCOMPARE(status(server.address(), {"--limit", "20mb", "--red-line", "1%"})["memory"]["over_red_line"], true);
    }

    void aDeniedCommandIsNamedAndTheRestWorks() {
        TestServer noMemory({"rename-command MEMORY \"\""});
        noMemory.fillUsual();
        const CliResult unsized = status(noMemory.address());
        QCONTAINS(unsized.out, "does not allow MEMORY USAGE");
        QVERIFY(unsized.entry("v1")["bytes"].isNull());
        QCOMPARE(purge(noMemory.address())["removed_keys"], 500);

        TestServer noInfo({"rename-command INFO \"\""});
        noInfo.fillUsual();
        const CliResult blind = status(noInfo.address());
        QCONTAINS(blind.out, "does not allow INFO");
        QVERIFY(blind["memory"]["used_bytes"].isNull());
        QCOMPARE(blind.entry("v1")["keys"], 300);
    }

    void sizesAndAppliesALimit() {
        TestServer server({"maxmemory 16mb"});
        server.fill({.prefix = "frag:v1:", .count = 2000, .valueBytes = 5000});
        const CliResult sized = cli({"size", server.address(), "--json"});
        QCOMPARE(sized["verdict"], "too_small");
        QCOMPARE(sized["version"], "v1");
        QVERIFY(sized["generation_bytes"].toInteger() >= server.memoryUsage("frag:"));

        for (const auto& [limit, cause] : {std::pair{"5mb", "refuse writes"}, {"900tb", "RAM"}}) {
            const CliResult refused = cli({"size", server.address(), "--apply", "--to", limit});
            QCOMPARE(refused.status, 1);
            QCONTAINS(refused.err, cause);
        }
        QCONTAINS(cli({"size", server.address(), "--apply", "--read-only"}).err, "read-only");
        QCOMPARE(cli({"size", server.address(), "--apply", "--to", ""}).status, 2);
        QCOMPARE(server.info().maxMemory, 16 << 20);

        QCONTAINS(cli({"size", server.address(), "--apply"}).out,
                  "Applied and saved: maxmemory went from 16 MB to 256 MB");
        QCOMPARE(server.info().maxMemory, 256 << 20);
        QCONTAINS(readFile(server.folder() + "/redis.conf"), "maxmemory 256mb");
        server.run({"CONFIG", "SET", "maxmemory", "1gb"});
        QCOMPARE(cli({"size", server.address(), "--apply"}).status, 0);
        QCOMPARE(server.info().maxMemory, 1 << 30);
    }

    void saysWhenALimitIsNotSavedOrNotAllowed() {
        TestServer server;
        server.fillUsual();
        QFile::remove(server.folder() + "/redis.conf");
        QDir(server.folder()).mkpath("redis.conf/in-the-way");
        const CliResult unsaved = cli({"size", server.address(), "--apply"});
        QCONTAINS(unsaved.out, "Applied, not saved");
        QCONTAINS(unsaved.out, "maxmemory 256mb");

        TestServer managed({"rename-command CONFIG \"\""});
        managed.fillUsual();
        const CliResult denied = cli({"size", managed.address(), "--apply"});
        QCOMPARE(denied.status, 1);
        QCONTAINS(denied.err, "At your provider");
    }

    void sizesWithoutAServer() {
        const QStringList production{"size", "--keys", "32,269", "--key-size", "5.7 KB", "--json", "--limit"};
        QCOMPARE(cli(production + QStringList{"512mb"})["verdict"], "tight");
        QCOMPARE(cli(production + QStringList{"1gb"})["verdict"], "ok");
        QCOMPARE(cli(production + QStringList{"1gb", "--deploys-per-day", "1", "--ttl", "7d"})["verdict"], "too_small");
        QCOMPARE(cli({"size", "--keys", "10"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(StatusTest)
#include "status_test.moc"
