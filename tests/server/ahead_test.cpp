#include "core/base/wait.h"
#include "core/monitor/session.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

namespace {

/// Two dead generations, checked ahead.
struct Checked {
    Checked() {
        server.fill({.prefix = "frag:v1:", .count = 3000, .idle = 7200});
        server.fill({.prefix = "frag:v2:", .count = 3000, .idle = 3600});
        server.fill({.prefix = "frag:v3:", .count = 300});
        ahead.emplace(
            server.target(), rules, Recalled(), std::make_shared<OwnReads>(), std::stop_token(), [] { return false; },
            [](const Progress&) {});
        seen = ahead->check().plan.ids();
        server.run({"CONFIG", "RESETSTAT"});
    }

    Report click() {
        return purge(
            {.target = server.target(), .rules = [this] { return rules; }, .order = {.only = seen}, .checked = &*ahead},
            {});
    }
    bool walkedAgain() { return !server.infoField("cmdstat_scan").empty(); }

    TestServer server;
    Rules rules{.accepted = true};
    std::optional<CheckAhead> ahead;
    std::set<GenerationId> seen;
};

} // namespace

/// A purge whose check was made before the click.
class AheadTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void itDeletesWithNoWalkAndProbesEveryKey() {
        Checked scene;
        QCOMPARE(scene.click().removedKeys(), 6000);
        QVERIFY(!scene.walkedAgain());
        QVERIFY(scene.server.info().counters.probes >= 6000);
    }

    void whatHasOvertakenItCallsForANewCheck_data() {
        QTest::addColumn<QString>("change");
        QTest::addColumn<int>("left");
        for (const auto& [change, left] : {std::pair{"a rollback", 3000},
                                           {"a pin", 3000},
                                           {"a keep rule", 3000},
                                           {"a lost connection", 0},
                                           {"ten minutes", 0},
                                           {"LFU", 3000}})
            QTest::newRow(change) << change << left;
    }
    void whatHasOvertakenItCallsForANewCheck() {
        QFETCH(const QString, change);
        QFETCH(const int, left);
        Checked scene;
        const std::map<QString, std::function<void()>> changes{
            {"a rollback", [&] { scene.server.fill({.prefix = "frag:v2:", .count = 300}); }},
            {"a pin", [&] { scene.rules.pinned = {"v2"}; }},
            {"a keep rule", [&] { scene.rules.scheme.keepGlobs = {"frag:v2:*"}; }},
            {"a lost connection", [&] { scene.server.run({"CLIENT", "KILL", "TYPE", "normal"}); }},
            {"ten minutes", [] { advanceClock(CheckAhead::goodFor + 1); }},
            {"LFU", [&] { scene.server.run({"CONFIG", "SET", "maxmemory-policy", "allkeys-lfu"}); }}};
        changes.at(change)();
        scene.click();
        QVERIFY(scene.walkedAgain());
        QCOMPARE(scene.server.count("frag:v2:"), left);
    }

    void aKeyThatWasReadSinceIsNeverDeleted() {
        Checked scene;
        scene.server.run({"GET", "frag:v1:1234"});
        scene.click();
        QCOMPARE(scene.server.run({"EXISTS", "frag:v1:1234"}).integer(), 1);
    }

    void onlyWhatWasSeenGoesAndWhatDiedSinceGetsItsOwnCheck() {
        Checked scene;
        scene.server.fill({.prefix = "frag:v0:", .count = 3000, .idle = 9000});
        GenerationId other = *scene.seen.begin();
        scene.seen.erase(other);
        other.version = "v0";
        scene.seen.insert(other);
        QCOMPARE(scene.click().removedKeys(), 6000);
        QCOMPARE(scene.server.count("frag:v1:"), 3000);
    }

    void aSmallFullServerIsCheckedAtTheClickSoOneReadSparesItsGeneration() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 12'000, .idle = 3600});
        server.fill({.prefix = "frag:v2:", .count = 300});
        server.run({"CONFIG", "SET", "maxmemory", "1mb"});
        Session session({server.target()}, Session::Storage::None, [](Rules& rules) { rules.accepted = true; });
        const Dashboard& dashboard = session.dashboard();
        session.startWatching();
        QTRY_VERIFY_WITH_TIMEOUT(dashboard.inventory && !dashboard.picture()->plan.doomed.empty(), patienceMillis);
        const Order order{.only = dashboard.picture()->plan.ids()};
        QVERIFY(!QTest::qWaitFor([&] { return dashboard.isCheckedAhead; }, 3000));
        server.run({"GET", "frag:v1:1234"});
        session.purge(order);
        QTRY_VERIFY_WITH_TIMEOUT(dashboard.report.has_value(), patienceMillis);
        QCOMPARE(server.count("frag:v1:"), 12'000);
    }

    void aSessionChecksOnceUnderPressureAndNotOtherwise() {
        TestServer server({"maxmemory 64mb"});
        server.fill({.prefix = "shop:v1:", .count = 2000, .idle = 3600, .valueBytes = 3000});
        server.fill({.prefix = "shop:v2:", .count = CheckAhead::leastKeys});
        Session session({server.target()}, Session::Storage::None, [](Rules&) {});
        const Dashboard& dashboard = session.dashboard();
        session.startWatching();
        QTRY_VERIFY_WITH_TIMEOUT(
            dashboard.picture() != nullptr && dashboard.picture()->isCounted() && dashboard.inventory, patienceMillis);
        QVERIFY(!dashboard.isCheckedAhead);
        server.run({"CONFIG", "SET", "maxmemory", "6mb"});
        QTRY_VERIFY_WITH_TIMEOUT(dashboard.isCheckedAhead, patienceMillis);
        QCOMPARE(server.count(), 2000 + CheckAhead::leastKeys);

        bool checkedAgain = false;
        connect(&session, &Session::progressed,
                [&] { checkedAgain = checkedAgain || dashboard.purging->step == Progress::Step::Checking; });
        session.acceptAndPurge({{0, accepting(dashboard.rules.scheme.layouts)}},
                               {.only = dashboard.picture()->plan.ids()});
        QTRY_VERIFY_WITH_TIMEOUT(dashboard.report.has_value(), patienceMillis);
        QCOMPARE(dashboard.report->removedKeys(), 2000);
        QVERIFY(!checkedAgain);
    }
};

QTEST_GUILESS_MAIN(AheadTest)
#include "ahead_test.moc"
