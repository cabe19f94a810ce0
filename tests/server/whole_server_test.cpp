#include "core/purge/purge.h"
#include "core/settings/store.h"
#include "tests/support/cli.h"
#include "tests/support/databases.h"
#include "tests/support/test.h"
#include "tests/support/watcher.h"

using namespace tidemark;

namespace {

struct Site : ScratchHome {
    Site() {
        fillThreeDatabases(server);
        QVERIFY(SettingsStore().edit(server.target().inDatabase(2), withLayout("blog:{version}:{key}")));
    }
    std::int64_t keysIn(int database) { return server.info().database(database).keys; }

    TestServer server;
    QStringList shop{"--layout", "shop:{version}:{key}"};
};

} // namespace

/// Looking covers every database, and deleting only what was named.
class WholeServerTest : public QObject {
    Q_OBJECT

private slots:
    void otherDatabasesAreMeasuredAndNeverOverhead() {
        Site site;
        const CliResult seen = status(site.server.address(), site.shop);
        QCOMPARE(seen.states(), "v1=dead v2=current v7=dead v8=current");
        QCOMPARE(seen.entry("v7")["database"], 2);
        QCOMPARE(seen.entry("v7")["family"], "blog");
        QVERIFY(seen.entry("v7")["age_seconds"].toInt() >= 3599);
        QCOMPARE(seen["databases"][2]["number"], 5);
        QCOMPARE(seen["databases"][2]["keys"], 400);
        QVERIFY(seen["databases"][2]["bytes"].toDouble() > 2e6);
        double sum = seen["overhead_bytes"].toDouble();
        for (const auto& database : seen["databases"].toArray())
            sum += database.toObject()["bytes"].toDouble();
        QVERIFY(std::abs(sum - seen["memory"]["used_bytes"].toDouble()) < 10);
        QCONTAINS(seen.finding("dead_generations")["fix"].toString(), "--all-databases");
        QCONTAINS(cli(QStringList{"status", site.server.address()} + site.shop).out, "blog (db 2)");
    }

    void aPurgeStaysInItsDatabaseUnlessTold() {
        Site site;
        QCOMPARE(purge(site.server.address(), site.shop)["removed_keys"], 300);
        QCOMPARE(site.keysIn(2), 500);
        const CliResult all = cli({"purge", site.server.address(), "--all-databases", "--yes", "--json"});
        QCOMPARE(all.entry("v7", "purged")["database"], 2);
        QCOMPARE(site.keysIn(2), 200);
        QCOMPARE(site.keysIn(5), 400);
    }

    void protectionsHoldInEveryDatabaseHoweverItIsReached() {
        Site site;
        for (const QStringList& protection :
             {QStringList{"--pin", "v7"}, {"--current", "blog=v7"}, {"--keep", "blog:v7:*"}, {"--quiet-for", "2h"}}) {
            purge(site.server.address(), site.shop + protection + QStringList{"--all-databases"});
            QCOMPARE(site.keysIn(2), 500);
        }
        QVERIFY(SettingsStore().edit(site.server.target().inDatabase(2), [](Rules& rules) { rules.pinned = {"v7"}; }));
        QCOMPARE(purge(site.server.address(), site.shop + QStringList{"--all-databases"}).status, 0);
        QCOMPARE(site.keysIn(2), 500);
        QCOMPARE(site.keysIn(0), 200);
    }

    void aDatabaseThatMayNotBeSelectedIsStillCounted() {
        Site site;
        site.server.run({"ACL", "SETUSER", "default", "-select"});
        const CliResult seen = status(site.server.address(), site.shop);
        QCOMPARE(seen.states(), "v1=dead v2=current");
        QCOMPARE(seen["databases"][2]["keys"], 400);
        QVERIFY(seen["databases"][2]["bytes"].isNull());
        Watcher watcher(site.server.target());
        QCOMPARE(watcher.picture().databases.size(), 3U);
    }

    void sizingAddsUpTheDatabases() {
        Site site;
        const CliResult sized = cli(QStringList{"size", site.server.address(), "--json"} + site.shop);
        QVERIFY(sized["generation_bytes"].toDouble() > 600 * 2000);
        QVERIFY(sized["peak_bytes"].toDouble() > 2 * 600 * 2000 + 400 * 5000);
    }

    void aNoOnKeysWithoutTtlHoldsUnderAnotherSpelling() {
        Site site;
        site.server.fill({.prefix = "shop:v1:page:", .count = 300, .idle = 3600, .ttl = 0});
        QVERIFY(SettingsStore().edit(site.server.target(),
                                     [](Rules& rules) { rules.dataWithoutTtl = {"shop:{version}:{key}"}; }));
        QCOMPARE(
            purge(site.server.address(), {"--layout", "{scope}:{version}:page:{key}", "--without-ttl"})["removed_keys"],
            0);
        QCOMPARE(site.keysIn(0), 500);
    }

    void settingsThatCouldHideAPinStopAPurge() {
        Site site;
        const QString path = SettingsStore::usualPath();
        writeFile(path, R"({"format": 2, "rules": {"localhost": {"pinned": ["v1"]}}, "rules": {}})");
        QCONTAINS(purge(site.server.address(), site.shop).err, "given twice");
        QVERIFY(QFile::remove(path) && QFile::link(path + ".unmounted", path));
        QCONTAINS(purge(site.server.address(), site.shop).err, "cannot be used");
        QCOMPARE(site.keysIn(0), 500);
    }

    void aRevivedFamilyDoesNotStopTheOthers() {
        Site site;
        site.server.fill({.prefix = "wiki:v1:page:", .count = 300, .idle = 3600});
        site.server.fill({.prefix = "wiki:v2:page:"});
        Rules rules;
        withLayout("{scope}:{version}:{key}")(rules);
        PurgeRequest request{.target = site.server.target(), .rules = [&] { return rules; }};
        request.approve = [&](const Check&) { return !site.server.run({"GET", "shop:v1:page:0"}).isNil(); };
        QCOMPARE(purge(request, {}).end, Report::End::Stopped);
        QCOMPARE(site.server.count("wiki:v1:"), 0);
        QCOMPARE(site.server.count("shop:v1:page:0"), 1);
    }

    void layoutsAreProposedForEveryDatabase() {
        const Site site;
        const QJsonArray found = cli({"layouts", site.server.address() + "/2", "--json"})["layouts"].toArray();
        QCOMPARE(found.size(), 2);
        QCOMPARE(found[0].toObject()["database"], 2);
        QCONTAINS(found[1].toObject()["layout"].toString(), "shop:");
    }

    void aBareVersionThatOnlySomeFamiliesStillUseIsNotForced() {
        Site site;
        site.server.fill({.prefix = "api:v1:page:", .idle = 20});
        site.server.fill({.prefix = "api:v2:page:"});
        QCONTAINS(purge(site.server.address(), {"--layout", "{scope}:{version}:{key}", "--force", "v1"}).err,
                  "api=v1, shop=v1");
        QCOMPARE(site.keysIn(0), 700);
    }
};

QTEST_GUILESS_MAIN(WholeServerTest)
#include "whole_server_test.moc"
