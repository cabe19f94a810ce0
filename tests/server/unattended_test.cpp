#include "core/base/wait.h"
#include "core/history/archive.h"
#include "core/history/purge_log.h"
#include "core/settings/store.h"
#include "tests/support/cli.h"
#include "tests/support/http.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace tidemark;

namespace {

QStringList purging(const QString& address) {
    return {"watch", address, "--purge", "--layout", "frag:{version}:{key}"};
}

QString metricsAt(quint16 port) {
    return QString(httpRequest("127.0.0.1", port, "GET /metrics")).section("\r\n\r\n", 1);
}

} // namespace

/// tidemark-cli watch and connections, as processes.
class UnattendedTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void purgesOnlyUnderAnAcceptedLayoutAndFollowsTheRules() {
        const ScratchHome home;
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        server.fill({.prefix = "frag:v1:record:", .count = 20, .idle = 3600, .ttl = 0});
        QCOMPARE(cli({"connections", "add", "shop", server.address(), "--pin", "v2"}).status, 0);
        Cli watch({"watch", "--purge", "--json"});
        QTRY_CONTAINS(watch.output(), "is a proposal");
        QCOMPARE(server.count(), 640);

        QCOMPARE(cli({"connections", "add", "shop", server.address(), "--layout", "frag:{version}:{key}"}).status, 0);
        QTRY_CONTAINS(watch.output(), "Removed 300 keys of v1");
        QCOMPARE(server.count(), 340);

        QCOMPARE(cli({"connections", "remove", "shop"}).status, 0);
        QTRY_VERIFY_WITH_TIMEOUT(server.info().clients == 1, patienceMillis);
        const CliResult result = watch.stop();
        QCOMPARE(result.status, 0);
        for (const QString& line : result.out.split('\n', Qt::SkipEmptyParts))
            QCOMPARE(QJsonDocument::fromJson(line.toUtf8())["server"], "shop");
    }

    void aServerThatIsDownDisturbsNoOtherAndMetricsNameEach() {
        TestServer up({"maxmemory 64mb"});
        up.fillUsual();
        const quint16 latePort = freePort();
        const quint16 port = freePort();
        const QString late = QString("127.0.0.1:%1").arg(latePort);
        Cli watch({"watch", late, up.address(), "--metrics", QString::number(port)});
        QTRY_CONTAINS(metricsAt(port), "tidemark_up{server=\"" + up.address() + "\"} 1");
        QCONTAINS(metricsAt(port), "tidemark_up{server=\"" + late + "\"} 0");
        const TestServer started({}, latePort);
        QTRY_CONTAINS(metricsAt(port), "tidemark_up{server=\"" + late + "\"} 1");

        const QString metrics = metricsAt(port);
        for (const QString& line : metrics.split('\n', Qt::SkipEmptyParts))
            QVERIFY2(line.startsWith('#') || line.contains("{server=\""), qPrintable(line));
        writeFile(m_home.path() + "/metrics", metrics.toUtf8());
        runProgram("sh", {"-c", R"("$0" check metrics <"$1")", toolPath("promtool"), m_home.path() + "/metrics"});
        const QString rules = TIDEMARK_TESTS_DIR "/../resources/prometheus-alerts.yml";
        runProgram(toolPath("promtool"), {"check", "rules", rules});
        for (const auto& name : QRegularExpression("tidemark_\\w+").globalMatch(QString(readFile(rules))))
            QCONTAINS(metrics, '\n' + name.captured() + '{');

        QCONTAINS(httpRequest("127.0.0.1", port, "GET /../etc/passwd"), " 404 ");
        QCONTAINS(httpRequest("127.0.0.1", port, "POST /metrics"), " 405 ");
        QCOMPARE(httpRequest("127.0.0.2", port, "GET /metrics"), "");
        QCOMPARE(cli({"watch", up.address(), "--metrics", QString::number(port)}).status, 1);
        QCOMPARE(watch.stop().status, 0);
    }

    void theWebhookHearsOfEachAlarmOnceAndOfNoKey() {
        TestServer server;
        server.fill({.prefix = "frag:<!channel>@all*x*:KEYNAME", .count = 2000, .idle = 3600, .valueBytes = 5000});
        server.fill({.prefix = "frag:v2:KEYNAME", .count = 200});
        server.run({"CONFIG", "SET", "maxmemory", "10mb"});
        MockReceiver receiver;
        receiver.answer = [&] {
            return receiver.arrivals.size() == 1 ? "429 Too Many Requests\r\nRetry-After: 3" : "200 OK";
        };
        qputenv("TIDEMARK_WEBHOOK", receiver.url());
        Cli watch({"watch", server.address(), "--purge", "--layout", "frag:{version:any}:{key}"});
        qunsetenv("TIDEMARK_WEBHOOK");
        QTRY_COMPARE_WITH_TIMEOUT(receiver.texts.size(), 5, patienceMillis);
        for (int i = 0;
             const char* part : {"over the red line", "refusing writes", "Removed 2,000 keys of `‹!channel›＠all*x*`",
                                 "under the red line again", "accepted again"})
            QCONTAINS(receiver.texts[i++], part);
        QVERIFY(!receiver.texts.join(' ').contains("KEYNAME"));
        QVERIFY(receiver.arrivals[1] - receiver.arrivals[0] >= 2.9);
        const CliResult result = watch.stop();
        QVERIFY(!(result.out + result.err + m_home.everything()).contains("SECRET"));
    }

    void aReceiverThatHangsOrFailsDelaysNothing() {
        for (const char* answer : {"", "404 Not Found"}) {
            TestServer server;
            server.fillUsual();
            server.run({"CONFIG", "SET", "maxmemory", "1100kb"});
            MockReceiver receiver;
            receiver.answer = [answer] { return answer; };
            qputenv("TIDEMARK_WEBHOOK", receiver.url());
            Cli watch(purging(server.address()));
            qunsetenv("TIDEMARK_WEBHOOK");
            QTRY_CONTAINS(watch.output(), "Removed 500 keys");
            QTRY_VERIFY_WITH_TIMEOUT(!receiver.arrivals.empty(), patienceMillis);
            const CliResult result = watch.stop();
            QCOMPARE(result.status, 0);
            QVERIFY2(!result.err.contains("SECRET") && (*answer == 0 || result.err.contains("HTTP 404")),
                     qPrintable(result.err));
        }
    }

    void twoProgramsStoreEachMomentOnce() {
        const QString path = m_home.path() + "/shared.sqlite";
        for (const double lag : {0.0, 0.3}) {
            Archive batch{.events = {{unixNow() + lag, Event::Kind::Deploy, "v2"}}};
            for (int second = 0; second < 3; ++second)
                batch.points.push_back({{.unixTime = 2e9 + second + lag}});
            QVERIFY(appendToArchive(path, {}, batch));
        }
        const Archive stored = readArchive(path, {}).value();
        QCOMPARE(stored.points.size(), 3U);
        QCOMPARE(stored.events.size(), 1U);
    }

    void aPasswordComesFromAFileAndNeverFromTheSettings_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::newRow("plain") << QByteArray("MARKER");
        QTest::newRow("from Notepad") << QByteArray("\xef\xbb\xbfMARKER\r\n\r\n");
        QTest::newRow("from PowerShell") << QByteArray("\xff\xfeM\0A\0R\0K\0E\0R\0\r\0\n\0", 18);
    }
    void aPasswordComesFromAFileAndNeverFromTheSettings() {
        QFETCH(const QByteArray, content);
        const ScratchHome home;
        const QTemporaryDir elsewhere;
        TestServer server({"requirepass MARKER"});
        server.fillUsual();
        writeFile(elsewhere.filePath("password"), content);
        QCONTAINS(cli({"connections", "add", "shop", "redis://:MARKER@" + server.address()}).err, "never saved");
        QCOMPARE(
            cli({"connections", "add", "shop", server.address(), "--password-file", elsewhere.filePath("password")})
                .status,
            0);
        QCOMPARE(status("shop").states(), "v1=dead v2=dead v3=current");
        QVERIFY(!home.everything().contains("MARKER"));
        QFile::remove(elsewhere.filePath("password"));
        QCONTAINS(status("shop").err, "cannot be read");
    }

    void addingOneNameNeverLiftsTheProtectionsOfAnother() {
        const ScratchHome home;
        const auto rulesOfFirst = [] { return cli({"connections", "list", "--json"})["connections"][0]["rules"]; };
        QCOMPARE(cli({"connections", "add", "a", "127.0.0.1:1", "--pin", "v2", "--keep", "*:cart:*", "--current", "v3",
                      "--quiet-for", "30m", "--keep-previous", "1"})
                     .status,
                 0);
        const QJsonValue before = rulesOfFirst();
        QCOMPARE(before["pinned"], QJsonArray({"v2"}));
        for (const QStringList& options :
             QList<QStringList>{{"--replace"}, {"--quiet-for", "5s", "--keep-previous", "0"}, {"--replace"}}) {
            QCONTAINS(cli(QStringList{"connections", "add", "b", "127.0.0.1:1"} + options).out, "pins v2");
            QCOMPARE(rulesOfFirst(), before);
        }
    }

    void addingAgainKeepsProtectionsUnlessItReplaces() {
        const ScratchHome home;
        const auto saved = [] { return cli({"connections", "list", "--json"})["connections"][0]; };
        QCOMPARE(cli({"connections", "add", "shop", "127.0.0.1:1", "--pin", "v1", "--read-only", "--layout",
                      "a:{version}:{key}"})
                     .status,
                 0);
        QCOMPARE(cli({"connections", "add", "shop", "127.0.0.1:1", "--pin", "v2"}).status, 0);
        QCOMPARE(cli({"connections", "add", "shop", "--pin", "v3"}).status, 0);
        QCOMPARE(saved()["rules"]["pinned"], QJsonArray({"v1", "v2", "v3"}));
        QCOMPARE(saved()["read_only"], true);
        QCONTAINS(cli({"connections", "list"}).out, "a:{version}:{key}");
        for (const QStringList& wrong : QList<QStringList>{{"add", "shop", "127.0.0.1:2"},
                                                           {"add", "127.0.0.1:1", "shop"},
                                                           {"add", "shpo", "--pin", "v4"},
                                                           {"add", "shop", "--replace"},
                                                           {"add", "", "127.0.0.1:1"},
                                                           {"add", "b", "127.0.0.1:1", "--layout", "x"},
                                                           {"remove", "shpo"}})
            QCOMPARE(cli(QStringList{"connections"} + wrong).status, 2);
        QCOMPARE(cli({"watch", "--purge", "--layout", "a:{version}:{key}"}).status, 2);
        QCOMPARE(cli({"connections", "add", "shop", "127.0.0.1:2", "--replace"}).status, 0);
        QCOMPARE(saved()["rules"]["pinned"], QJsonArray());
        QCOMPARE(saved()["rules"]["accepted"], false);
    }
};

QTEST_GUILESS_MAIN(UnattendedTest)
#include "unattended_test.moc"
