#include "core/base/wait.h"
#include "core/health/deploy_watch.h"
#include "core/history/recorder.h"
#include "core/history/stack.h"
#include "core/monitor/alarm.h"
#include "core/verdict/compose.h"
#include "tests/support/test.h"

#include <QSqlDatabase>
#include <QSqlQuery>

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace tidemark;

namespace {

constexpr double day = 86400;

Archive pointsFrom(double start, int count, double step = 1, int generations = 2) {
    Archive archive;
    for (int i = 0; i < count; ++i) {
        ArchivedPoint& point = archive.points.emplace_back(
            ArchivedPoint{{.unixTime = start + i * step, .used = 1e6 + i % 7, .rates = {.hits = 90, .misses = 10}}});
        for (int generation = 0; generation < generations; ++generation)
            point.generations.emplace_back(
                GenerationId{Bytes(38, 'f') + std::to_string(10 + generation), {0, Bytes(Layout::usualText)}}, 1000);
    }
    return archive;
}

std::size_t storedPoints(const QString& path) {
    return readArchive(path, {}).value().points.size();
}

void runSql(const QString& path, const QStringList& statements) {
    QDir().mkpath(QFileInfo(path).path());
    {
        QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", "test");
        database.setDatabaseName(path);
        database.open();
        for (const QString& statement : statements)
            QVERIFY(QSqlQuery(database).exec(statement));
    }
    QSqlDatabase::removeDatabase("test");
}

/// Another program, which ends with what `work` returns.
pid_t inAnotherProcess(const std::function<bool()>& work) {
    const pid_t child = fork();
    if (child == 0)
        _exit(work() ? 0 : 1);
    return child;
}

bool succeeded(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

/// v1 is idle with 400 bytes, and v2 is in use. The limit is 1,000.
Picture deploying(double v2, double hitRatio, double growth = 0) {
    const ServerInfo node{.usedMemory = std::llround(400 + v2), .maxMemory = 1000, .policy = "noeviction"};
    Observation seen{.server = {.info = node,
                                .primaries = {node},
                                .rates = {.hits = hitRatio * 100, .misses = 100 - hitRatio * 100},
                                .trend = {.memoryGrowth = growth}},
                     .keyspace = {.walked = true}};
    seen.keyspace.census[{KeyKind::Generation, "v1"}] = {.keys = {100}, .bytes = Figure{400}};
    if (v2 > 0)
        seen.keyspace.census[{KeyKind::Generation, "v2"}] = {.keys = {100}, .bytes = Figure{v2}};
    return compose(seen, {});
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void opensFormatOne() {
        const ScratchHome home;
        const QString path = historyPath({});
        runSql(path,
               QString(readFile(TIDEMARK_TESTS_DIR "/fixtures/history-format-1.sql")).split('\n', Qt::SkipEmptyParts));
        // The first release's window and purge wrote these rows. Sizes count for 30 days, so they are dated anew.
        runSql(path, {QString("UPDATE generation SET time = %1").arg(unixNow(), 0, 'f')});
        const Archive archive = readArchive(path, {}).value();
        const Family frag{0, Bytes(Layout::usualText)};
        QCOMPARE(archive.points.size(), 7U);
        QCOMPARE(archive.points.at(1).generations,
                 (std::vector<std::pair<GenerationId, double>>{{{"v2", frag}, 112'000}, {{"v1", frag}, 252'000}}));
        QCOMPARE(archive.points.at(4).point.rates.hitRatio(), 1.0);
        QCOMPARE(archive.events.at(0).label(), "deploy v3");
        QCOMPARE(archive.past.largest.at({frag, "frag"}).keys, 924.0);
        QCOMPARE(readPurgeLog(path).value().totalText(), "1 purge has removed 900 keys and about 300 KB.");

        runSql(path, {"PRAGMA user_version = 99"});
        const QByteArray newer = readFile(path);
        QCONTAINS(appendToArchive(path, {}, pointsFrom(0, 1)).error(), "newer Tidemark");
        QVERIFY(!thinArchive(path, unixNow()));
        QCOMPARE(readFile(path), newer);
    }

    void thirtyDaysStaySmallAndKeepTheirPeaks() {
        const ScratchHome home;
        const QString path = historyPath({});
        const double now = unixNow();
        for (int days = 32; days > 0; days -= 4) {
            Archive more = pointsFrom(now - days * day, 4 * 720, 120, 16);
            more.points[1000].point.used = 9e6 + days;
            more.points[2000].point.rates.refusedWrites = days;
            QVERIFY(appendToArchive(path, {}, more));
            QVERIFY(thinArchive(path, now - (days - 4) * day));
        }
        QVERIFY(QFileInfo(path).size() < 20 << 20);
        Timeline timeline;
        timeline.restore(readArchive(path, {}).value());
        const auto points = timeline.points(0, 300);
        QVERIFY(points.size() < 330 && points.front().unixTime >= now - 30 * day);
        QCOMPARE(std::ranges::count_if(points, [](const auto& point) { return point.used > 9e6; }), 7);
        QCOMPARE(std::ranges::count_if(points, [](const auto& point) { return point.rates.refusedWrites > 0; }), 8);
    }

    void twoProgramsAtOnce() {
        const ScratchHome home;
        const auto write = [](double start) {
            int written = 0;
            for (int batch = 0; batch < 30; ++batch, QTest::qSleep(2))
                written += appendToArchive(historyPath({}), {}, pointsFrom(start + batch * 10, 10)) ? 1 : 0;
            return written == 30;
        };
        const pid_t other = inAnotherProcess([&] { return write(1000); });
        QVERIFY(write(0));
        QVERIFY(succeeded(other));
        QCOMPARE(storedPoints(historyPath({})), 600U);
    }

    void aKillDuringAWriteLosesNothingThatWasStored() {
        const ScratchHome home;
        const QString path = historyPath({});
        QVERIFY(appendToArchive(path, {}, pointsFrom(0, 100)));
        const qint64 size = QFileInfo(path).size();
        const pid_t writer =
            inAnotherProcess([&] { return appendToArchive(path, {}, pointsFrom(1000, 100'000, 1, 8)).has_value(); });
        waitFor([&] { return QFileInfo(path).size() > size; });
        kill(writer, SIGKILL);
        QVERIFY(!succeeded(writer));
        QCOMPARE(storedPoints(path), 100U);
    }

    void aFullDiskLosesNothingThatWasStored() {
        const ScratchHome home;
        const QString path = historyPath({});
        QVERIFY(appendToArchive(path, {}, pointsFrom(0, 100)));
        QVERIFY(succeeded(inAnotherProcess([&] {
            const auto room = static_cast<rlim_t>(QFileInfo(path).size());
            const rlimit full{room, room};
            std::ignore = signal(SIGXFSZ, SIG_IGN);
            return setrlimit(RLIMIT_FSIZE, &full) == 0 && !appendToArchive(path, {}, pointsFrom(1000, 2000));
        })));
        QCOMPARE(storedPoints(path), 100U);
    }

    void followsADeploy() {
        Timeline timeline;
        timeline.add(deploying(0, 0.96), 0);
        timeline.add(deploying(0, 0.79), 1); // the dip shows before the new keys do
        timeline.add(deploying(50, 0.4), 2);
        const Picture now = deploying(200, 0.7, 10);
        timeline.add(now, 3);
        QCOMPARE(watchDeploy(now, timeline, 3, {}).value().text(),
                 "v2 is 50% warm · red line in 15 s · hit ratio was 96%, dipped to 40%, now 70%");
        // If an earlier generation was larger, this one is colder, and will not level off before the limit.
        const DeployWatch larger =
            watchDeploy(now, timeline, 3,
                        {.largest = {{{now.generations.front().id.family, now.generations.front().familyName},
                                      {"v0", 1, 800}}}})
                .value();
        QCOMPARE(larger.warmth, 0.25);
        QCOMPARE(larger.secondsToRefusal, 40.0);
        QVERIFY(!watchDeploy(now, timeline, 4000, {}));
    }

    void aQuickRollbackIsMarkedAndIdsAreNotStored() {
        Timeline timeline;
        auto look = [&, now = 0.0](double v1Idle, std::optional<double> v2Idle, double v2Keys) mutable {
            const Picture usual = deploying(v2Idle ? 100 : 0, 1);
            Observation seen{usual.server, {.census = usual.census(), .walked = true}};
            seen.keyspace.evidence = {.now = ++now};
            seen.keyspace.evidence.generations[{"v1"}].noteUse("a", 0, now - v1Idle);
            if (v2Idle) {
                seen.keyspace.evidence.generations[{"v2"}].noteUse("b", 0, now - *v2Idle);
                seen.keyspace.census[{KeyKind::Generation, "v2"}].keys.value = v2Keys;
            }
            return timeline.add(compose(seen, {}), now);
        };
        look(0, std::nullopt, 0);
        const Archive stray = look(0, 0, 1);
        QVERIFY(stray.events.empty() && stray.points.at(0).generations.size() == 1);
        QCOMPARE(look(6, 0, 100).events.at(0).label(), "deploy v2");
        QVERIFY(look(0, 2, 100).events.empty());
        QCOMPARE(look(0, 4, 100).events.at(0).label(), "rollback to v1");
    }

    void aPurgedVersionThatComesBackIsNoDeploy() {
        Timeline timeline;
        double now = 1000;
        const auto look = [&](const std::map<Bytes, double>& idleTimes) {
            Observation seen{.keyspace = {.walked = true, .evidence = {.now = ++now}}};
            for (const auto& [version, idle] : idleTimes) {
                seen.keyspace.census[{KeyKind::Generation, version}].keys.value = 100;
                seen.keyspace.evidence.generations[{version}].noteUse("a", 0, now - idle);
            }
            timeline.add(compose(seen, {}), now);
        };
        look({{"v1", 600}, {"v2", 0}});
        look({{"v2", 0}});
        look({{"v1", 0}, {"v2", 1}});
        look({{"v1", 0}, {"v2", 4}});
        QCOMPARE(timeline.events().size(), 1U);
        QCOMPARE(timeline.events().front().label(), "rollback to v1");
    }

    void theAlarmDoesNotFlap() {
        Alarm alarm;
        double now = 0;
        const auto alerts = [&](const std::vector<double>& sizes) {
            QStringList ids;
            for (int second = 0; second < 200; ++second) {
                const Picture picture = deploying(sizes[second % sizes.size()], 1);
                for (const Happening& change : alarm.update(picture, findingsOf(picture, std::nullopt), ++now))
                    ids << change.id();
            }
            return ids.join(' ');
        };
        QCOMPARE(alerts({100}), "");
        QCOMPARE(alerts({345, 355, 200}), "red_line");
        QCOMPARE(alerts({599, 601}), "writes_refused");
        QCOMPARE(alerts({100}), "recovery recovery");
        // One that comes and goes every quarter of a minute is soon held to be going on.
        std::vector<double> flapping(15, 100);
        flapping.front() = 400;
        QCOMPARE(alerts(flapping), "red_line");
    }
};

QTEST_GUILESS_MAIN(HistoryTest)
#include "history_test.moc"
