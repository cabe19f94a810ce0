#include "core/base/wait.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <QJsonArray>
#include <QTcpSocket>

using namespace tidemark;

/// Purges and sizes in hard surroundings.
class GentleTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void aSlowSubscriberKeepsItsConnection() {
        TestServer server({"notify-keyspace-events KEA", "client-output-buffer-limit pubsub 10mb 0 0"});
        server.fill({.prefix = "frag:v1:" + Bytes(400, 'k'), .count = 40'000, .idle = 3600, .valueBytes = 10});
        server.fill({.prefix = "frag:v2:" + Bytes(400, 'k'), .count = 300});
        QTcpSocket subscriber;
        subscriber.setReadBufferSize(64 << 10);
        subscriber.connectToHost("127.0.0.1", server.port());
        subscriber.write("PSUBSCRIBE __key*\r\n");
        waitFor([&] { return server.info().hasSubscribers; });
        Cli purging(purgeArguments(server.address()));
        qint64 received = 0;
        for (const QDeadlineTimer patience(2 * patienceMillis);
             !purging.output().contains("removed_keys") && !patience.hasExpired(); QTest::qWait(5))
            received += subscriber.readAll().size();
        QCOMPARE(purging.finish()["removed_keys"], 40'000);
        QVERIFY(server.info().hasSubscribers && received > 10 << 20);
    }

    void withNoRoomForItsNamesItFindsThemAgain_data() {
        QTest::addColumn<QString>("setUp");
        QTest::addColumn<QStringList>("command");
        const QStringList purge{"purge", "--layout", "frag:{version}:{key}"};
        QTest::newRow("a missing folder") << "export TMPDIR=/no/such/folder" << purge;
        QTest::newRow("a small one") << "trap '' XFSZ; ulimit -f 200" << purge;
        QTest::newRow("a sweep") << "export TMPDIR=/no/such/folder"
                                 << QStringList{"sweep", "--match", "*:v1:*", "--unused-for", "1h"};
    }
    void withNoRoomForItsNamesItFindsThemAgain() {
        QFETCH(const QString, setUp);
        QFETCH(const QStringList, command);
        TestServer server;
        server.fill({.prefix = "frag:v1:page:", .count = 30'000, .idle = 9000, .valueBytes = 10});
        server.fill({.prefix = "frag:v1:record:", .idle = 9000, .ttl = 0});
        server.fill({.prefix = "frag:v1:session:", .idle = 9000});
        server.fill({.prefix = "frag:v2:page:", .count = 300});
        server.run({"CONFIG", "RESETSTAT"});
        runProgram("sh", QStringList{"-c", setUp + R"(; exec "$0" "$@")", TIDEMARK_BIN "/tidemark-cli"} + command +
                             QStringList{server.address(), "--yes"});
        QVERIFY(std::stoi(server.infoField("cmdstat_scan").substr(6)) > 2 * 30'000 / 220);
        QCOMPARE(server.count(), 500);
    }

    void theServerFiltersWhereTheCacheIsASmallPart() {
        TestServer server;
        server.fill({.prefix = "order:", .count = 100'000, .valueBytes = 10});
        server.fill({.prefix = "a*[b]:v1:", .count = 3000, .idle = 3600});
        server.fill({.prefix = "a*[b]:v2:", .count = 300});
        server.run({"CONFIG", "RESETSTAT"});
        QCOMPARE(purge(server.address(), {"--layout", "a*[b]:{version}:{key}"})["removed_keys"], 3000);
        QVERIFY(std::stoi(server.infoField("total_net_output_bytes")) < 100'000 * 10);
    }

    void unevenCollectionsAreMeasuredOrHaveAMargin() {
        TestServer server;
        server.run({"EVAL", R"(
            local large = string.rep('x', 20000)
            for key = 1, 200 do
                for field = 1, key % 2 == 0 and 8 or 600 do redis.call('HSET', 'frag:v1:' .. key, field, field == 7 and large or 'a') end
            end
            for member = 1, 60000 do redis.call('ZADD', 'frag:v2:ranking', member, string.rep('m', member % 100) .. member) end)",
                    "0"});
        const auto truthOf = [&](const Bytes& prefix) { return static_cast<double>(server.memoryUsage(prefix)); };
        for (const QStringList& effort : {QStringList(), QStringList{"--exact"}}) {
            const CliResult result = status(server.address(), effort);
            QCOMPARE(result.entry("v1")["bytes"].toDouble(), truthOf("frag:v1:"));
            QVERIFY(result.entry("v2")["bytes_margin"].toDouble() > 0);
            QVERIFY(std::abs(result.entry("v2")["bytes"].toDouble() - truthOf("frag:v2:")) <=
                    result.entry("v2")["bytes_margin"].toDouble());
        }
        QVERIFY(cli({"keys", server.address(), "--json"})["largest"][0]["bytes_margin"].toDouble() > 0);
    }

    void memoryAfterWaitsForTheBackgroundFreeing() {
        TestServer server;
        server.run(
            {"EVAL",
             "for i = 1, 1000000 do redis.call('SADD', KEYS[1], 'm' .. i) end redis.call('EXPIRE', KEYS[1], 999)", "1",
             "frag:v1:giant"});
        const CliResult result = purge(server.address(), {"--force", "v1"});
        QVERIFY2(result["still_freeing"].toBool() ||
                     result["used_after_bytes"].toDouble() < result["used_before_bytes"].toDouble() / 10,
                 qPrintable(result.out));
    }
};

QTEST_GUILESS_MAIN(GentleTest)
#include "gentle_test.moc"
