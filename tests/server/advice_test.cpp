#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

namespace {

constexpr int orders = 300;

/// A server with data that has no other copy, and a cache of 5 KB pages.
void stock(TestServer& server, int deadPages, int livePages) {
    server.fill({.prefix = "order:", .count = orders, .idle = 9000, .ttl = 0});
    for (const char* prefix : {"frag:v0.8:", "frag:v0.9:", "frag:v1:"})
        server.fill({.prefix = prefix,
                     .count = deadPages / 3,
                     .idle = 3600,
                     .valueBytes = 5000,
                     .ttl = 1800,
                     .counter = server.info().policy.ends_with("lfu") ? std::optional(0) : std::nullopt});
    server.fill({.prefix = "frag:v2:", .count = livePages, .valueBytes = 5000, .ttl = 3600});
}

CliResult findingsOn(const TestServer& server, const QStringList& options) {
    return cli(QStringList{"check", server.address(), "--json", "--layout", "frag:{version}:{key}"} + options);
}

/// As a person would: a command for the server goes to it, and any other to a shell.
void apply(TestServer& server, QString fix) {
    if (fix.startsWith("CONFIG SET")) {
        server.run({"CONFIG", "SET", fix.section(' ', 2, 2).toStdString(), fix.section(' ', 3).toStdString()});
        return;
    }
    runProgram("bash", {"-ec", fix.replace("tidemark-cli purge", "tidemark-cli purge --yes")
                                   .replace("tidemark-cli", TIDEMARK_BIN "/tidemark-cli")});
}

} // namespace

/// Each fix is applied to a real server that holds data with no TTL and is being written to.
class AdviceTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void aFixClearsItsFindingAndDoesNoHarm_data() {
        QTest::addColumn<QString>("id");
        QTest::addColumn<QString>("policy");
        QTest::addColumn<int>("deadPages");
        QTest::addColumn<int>("livePages");
        QTest::addColumn<QString>("start");
        const auto row = [](const char* id, const char* policy, int dead, int live, const char* start) {
            QTest::addRow("%s %s %d %s", id, policy, dead, start) << id << policy << dead << live << start;
        };
        row("dead_generations", "noeviction", 500, 200, "tidemark-cli purge");
        row("over_red_line", "noeviction", 3900, 200, "tidemark-cli purge");
        row("over_red_line", "noeviction", 3900, 200, "# Or raise the limit: ");
        row("over_red_line", "noeviction", 200, 3900, "tidemark-cli size");
        row("over_red_line", "noeviction", 0, 4100, "tidemark-cli size");
        row("writes_refused", "noeviction", 3900, 200, "tidemark-cli purge");
        row("writes_refused", "noeviction", 0, 4100, "tidemark-cli size");
        row("deploy_wont_fit", "noeviction", 1800, 1750, "tidemark-cli purge");
        row("deploy_wont_fit", "noeviction", 0, 2800, "tidemark-cli size");
        row("limit_above_maxmemory", "noeviction", 0, 200, "tidemark-cli size");
        row("cold_generations", "volatile-lfu", 500, 200, "tidemark-cli purge");

        row("eviction_churn", "volatile-lru", 0, 4100, "tidemark-cli size");
    }
    void aFixClearsItsFindingAndDoesNoHarm() {
        QFETCH(const QString, id);
        QFETCH(const QString, policy);
        QFETCH(const int, deadPages);
        QFETCH(const int, livePages);
        QFETCH(const QString, start);
        TestServer server({"maxmemory-policy " + policy});
        stock(server, deadPages, livePages);
        server.fill({.prefix = "queue:", .count = 5, .ttl = 0});
        const std::int64_t used = server.info().usedMemory.value();
        server.run({"CONFIG", "SET", "maxmemory",
                    std::to_string(id == "writes_refused" || id == "eviction_churn" ? used - 100'000 : 26 << 20)});
        const QStringList options = id == "limit_above_maxmemory" ? QStringList{"--limit", "100mb"} : QStringList();
        if (id == "eviction_churn") {
            Commands hits;
            for (int i = 0; i < 2000; ++i)
                hits.add({"EXISTS", "order:0"});
            for (int round = 0; round < 50; ++round)
                server.connection().call(hits);
        }
        const ColdScan site(server.target(), "frag:v2:", id == "eviction_churn" ? 200'000 : 200);

        QString fix;
        waitFor([&] { return !(fix = findingsOn(server, options).finding(id)["fix"].toString()).isEmpty(); });
        QVERIFY2(fix.startsWith(start) || fix.contains('\n' + start), qPrintable(fix));
        const auto refusedBefore = server.info().counters.refusedWrites;
        apply(server, start.startsWith('#') ? fix.section(start, 1) : fix);
        const auto refusedOnceApplied = server.info().counters.refusedWrites;
        QVERIFY(id == "writes_refused" || refusedOnceApplied == refusedBefore);

        const CliResult after = findingsOn(server, options);
        QVERIFY2(!after.findings().contains(id), qPrintable(after.out));
        for (const auto& finding : after["findings"].toArray()) {
            const QString next = finding.toObject()["fix"].toString();
            QVERIFY2(next.isEmpty() || next.startsWith("tidemark-cli purge"), qPrintable(next)); // which undoes nothing
        }
        QCOMPARE(server.count("order:"), orders);
        QCOMPARE(server.count("queue:"), 5);
        QCOMPARE(server.info().counters.refusedWrites, refusedOnceApplied);
    }

    void whatCouldHurtOrWouldNotHelpIsNotOffered() {
        for (const char* policy : {"volatile-lru", "allkeys-lru", "noeviction", "allkeys-lfu"}) {
            TestServer server({"maxmemory 16mb", QString("maxmemory-policy ") + policy});
            server.fill({.prefix = "frag:v1:", .count = 3000, .idle = 3600, .ttl = 0});
            server.fill({.prefix = "frag:v2:", .count = 3000, .ttl = 0});
            server.fill({.prefix = "session:"});
            const QJsonArray findings = findingsOn(server, {})["findings"].toArray();
            QVERIFY(!findings.empty());
            for (const auto& finding : findings)
                QVERIFY2(finding.toObject()["fix"].isNull(), qPrintable(finding.toObject()["fix"].toString()));
        }
    }

    void aServerWithAModuleKeepsItsConfigFile() {
        const PrivateServer server({"maxmemory 16mb"}, {"--loadmodule", TIDEMARK_MODULE});
        const QString address = server.target().socketPath;
        waitFor([&] { return QFile::exists(address); });
        const QByteArray before = readFile(server.folder() + "/redis.conf");
        const CliResult result = cli({"size", address, "--apply", "--to", "64mb", "--json"});
        QCOMPARE(result["apply"]["applied"], true);
        QCONTAINS(result["apply"]["message"].toString(), "add \"maxmemory 64mb\" there yourself");
        QCOMPARE(readFile(server.folder() + "/redis.conf"), before);
    }
};

QTEST_GUILESS_MAIN(AdviceTest)
#include "advice_test.moc"
