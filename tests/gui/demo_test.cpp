#include "tests/gui/desk.h"

#include <QProcess>

#include <csignal>

using namespace tidemark;

class DemoTest : public QObject {
    Q_OBJECT

private slots:
    void fillsRecoversAndObeysThePresenter() {
        constexpr int storyMillis = 120'000;
        Desk desk;
        desk.click("startDemo");
        const auto rates = [&] { return desk.controller.dashboard()->picture()->server.rates; };
        QTRY_VERIFY_WITH_TIMEOUT(desk.verdict().contains("refusing writes"), storyMillis);
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "pricing 2.3.0=Current v41=Dead v42=Dead v43=Current", patienceMillis);
        QVERIFY(rates().hitRatio() < 0.9);
        desk.snap("demo");
        desk.click("purge");
        QTRY_VERIFY_WITH_TIMEOUT(rates().hitRatio() > 0.95 && rates().refusedWrites == 0, patienceMillis);
        QCOMPARE(desk.states(), "frag v43=Current pricing 2.3.0=Current");

        desk.click("deploy");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "pricing 2.3.0=Current v43=Dead v44=Current", patienceMillis);
        desk.click("rollBack");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "pricing 2.3.0=Current v43=Current v44=Dead", patienceMillis);
        desk.click("pause");
        QTRY_COMPARE_WITH_TIMEOUT(rates().reads(), 0.0, patienceMillis);
        desk.snap("demo-later");
        desk.click("restart");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "frag v41=Current pricing 2.3.0=Current", patienceMillis);
    }

    void hotKeysSurviveAScanUnderLfuButNotUnderLru() {
        Desk desk;
        desk.click("startDemo");
        desk.click("noeviction"); // takes over, so that the site does not deploy by itself
        // The crawler makes half of the reads and always misses, so the site's own hit ratio is twice the server's.
        const auto lowestHotRatioUnder = [&](const QString& policy) {
            const auto seen = [&] { return desk.controller.dashboard()->picture()->server; };
            waitFor(
                [&] { return desk.controller.dashboard()->picture() != nullptr && seen().rates.hitRatio() > 0.97; });
            desk.click(policy);
            waitFor([&] {
                return desk.controller.dashboard()->picture() != nullptr &&
                       seen().info.policy == policy.toStdString() && seen().rates.hitRatio() > 0.97 &&
                       seen().rates.reads() < 5000;
            });
            desk.click("scan");
            waitFor([&] { return seen().rates.evicted > 0; });
            double lowest = 1;
            for (QDeadlineTimer scan(5000); !scan.hasExpired(); QTest::qWait(200))
                lowest = std::min(lowest, 2 * seen().rates.hitRatio().value_or(1));
            desk.snap("scan-" + policy);
            return lowest;
        };
        const double lru = lowestHotRatioUnder("allkeys-lru");
        const double lfu = lowestHotRatioUnder("allkeys-lfu");
        QVERIFY2(lfu > lru + 0.25, qPrintable(QString("LRU %1, LFU %2").arg(lru).arg(lfu)));
    }

    void theServerIsPrivateAndEndsWithACrash() {
        const ScratchHome home;
        const QTemporaryDir temporary;
        QProcess program;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", temporary.path());
        program.setProcessEnvironment(environment);
        program.start(TIDEMARK_BIN "/tidemark-cli", {"demo"});
        const auto folders = [&] { return QDir(temporary.path()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot); };
        QTRY_CONTAINS(QString(program.peek(1000)), "serving");

        const QFileInfo folder = folders().value(0);
        QCOMPARE(folder.permissions().toInt() & 0x77, 0); // nothing for the group or others
        Connection connection({.socketPath = folder.filePath() + "/redis.sock"}, {});
        const QString info = printable(connection.ask({"INFO", "server"}).text());
        QCONTAINS(info, "tcp_port:0\\r");
        const auto server = static_cast<pid_t>(info.section("process_id:", 1).section('\\', 0, 0).toInt());
        QVERIFY(server > 0);
        program.kill();
        program.waitForFinished();
        QTRY_VERIFY_WITH_TIMEOUT(folders().empty() && kill(server, 0) != 0, patienceMillis);
    }
};

QTEST_MAIN(DemoTest)
#include "demo_test.moc"
