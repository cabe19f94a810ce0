#include "core/history/purge_log.h"
#include "core/settings/store.h"
#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

#include <csignal>

using namespace tidemark;
using namespace std::string_literals;

class PurgeTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void removesExactlyTheDeadGenerations() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 3000, .idle = 7200, .valueBytes = 5000, .ttl = 9000});
        server.fill({.prefix = "frag:v2:", .count = 2000, .idle = 3600, .valueBytes = 5000, .ttl = 9000});
        server.fill({.prefix = "frag:v3:"});
        server.fill({.prefix = "session:", .idle = 9000});
        const auto forbiddenCalls = [&] {
            Bytes calls;
            for (const char* command :
                 {"keys", "flushdb", "flushall", "monitor", "debug", "config", "config|get", "get", "eval"})
                calls += server.infoField("cmdstat_"s + command);
            return calls;
        };
        const Bytes callsBefore = forbiddenCalls();
        const CliResult result = purge(server.address());
        QCOMPARE(result.status, 0);
        QCOMPARE(result["complete"], true);
        QCOMPARE(result["removed_keys"], 5000);
        QCOMPARE(result.entry("v2", "purged")["keys"], 2000);
        QCOMPARE(result.states("spared"), "v3=current");
        QCOMPARE(server.count(), 200);
        const double freed = result["used_before_bytes"].toDouble() - result["used_after_bytes"].toDouble();
        QVERIFY(std::abs(freed / result["expected_bytes"].toDouble() - 1) < 0.03);
        QCOMPARE(purge(server.address())["removed_keys"], 0);
        QCOMPARE(forbiddenCalls(), callsBefore);
    }

    void aVersionIsNotAPrefixOfAnother() {
        TestServer server;
        server.put("app:v1:a", 3600);
        server.put("app:v10:a", 3600);
        QCOMPARE(purge(server.address(), {"--layout", "app:{version}:{key}", "--force", "v1"})["removed_keys"], 1);
        QCOMPARE(server.keys(), std::vector<Bytes>{"app:v10:a"});
    }

    void globCharactersInALayoutAreLiteral() {
        for (const Bytes literal : {"c[12]", "c*", "c?", "c\\1"}) {
            TestServer server;
            server.put("c1:v1:a", 3600);
            server.put(literal + ":v1:a", 3600);
            server.put(literal + ":v2:a", 0);
            QCOMPARE(purge(server.address(),
                           {"--layout", QString::fromStdString(literal) + ":{version}:{key}"})["removed_keys"],
                     1);
            QCOMPARE(server.count("c1:v1:a"), 1);
            QCOMPARE(server.count(literal + ":v1"), 0);
        }
    }

    void anUnsetShellVariableDeletesNothing() {
        TestServer server;
        server.fillUsual();
        for (const char* option : {"--layout", "--force", "--all-but", "--current", "--pin", "--keep", "--current-key",
                                   "--quiet-for", "--wait", "--keep-previous"}) {
            for (const QStringList& given : {QStringList{option, ""},
                                             {option, " "},
                                             {option},
                                             {option + QString('=')},
                                             {option, "--pin", "v9"},
                                             {option, "--dry-run"},
                                             {option, "-y"},
                                             {option + QString('='), "--pin=v1"}})
                QVERIFY2(purge(server.address(), given).status == 2, qPrintable(given.join('|')));
        }
        QCOMPARE(purge("").status, 2);
        QCOMPARE(server.count(), 620);
    }

    void needsALayoutAndConsent() {
        TestServer server;
        server.fillUsual();
        const QStringList layout{"--layout", "frag:{version}:{key}"};
        QCONTAINS(cli({"purge", server.address(), "--yes"}).err, "needs a layout");
        QCONTAINS(cli(QStringList{"purge", server.address()} + layout).err, "--yes");
        QCOMPARE(purge(server.address(), {"--read-only"}).status, 2);
        const CliResult plan = cli(QStringList{"purge", server.address(), "--dry-run", "--read-only"} + layout);
        QCOMPARE(plan.status, 0);
        QCONTAINS(plan.out, "To remove: 500 keys");
        QCOMPARE(server.count(), 620);
    }

    void oddNamesAreMeasuredDeletedAndShownEscaped() {
        TestServer server;
        for (const Bytes& tail : {"\xff"s, "a\0b"s, "line\nbreak"s, "ключ"s, ""s, Bytes(70'000, 'k')})
            server.put("frag:\xff\x1b[31m:" + tail, 3600);
        server.fill({.prefix = "frag:\xff\x1b[31m:", .count = 10, .idle = 3600});
        server.fill({.prefix = "frag:new:", .count = 10});
        const QStringList layout{"--layout", "frag:{version:any}:{key}"};
        const CliResult seen = cli(QStringList{"status", server.address()} + layout);
        QCONTAINS(seen.out, R"(\xff\x1b[31m)");
        QVERIFY(!seen.out.contains('\x1b'));
        QCOMPARE(purge(server.address(), layout)["removed_keys"], 16);
        QCOMPARE(server.count(), 10);
    }

    void worksOnAFullServer() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 2000, .idle = 3600, .valueBytes = 5000});
        server.fill({.prefix = "frag:v2:"});
        server.run({"CONFIG", "SET", "maxmemory", "8mb"});
        QVERIFY(server.connection().ask({"SET", "a", "b"}).text().starts_with("OOM"));
        QVERIFY(status(server.address()).findings().contains("writes_refused"));
        QCOMPARE(purge(server.address())["removed_keys"], 2000);
        QCOMPARE(server.run({"SET", "a", "b"}).text(), "OK");
        QVERIFY(!status(server.address()).findings().contains("writes_refused"));
    }

    void forceAndAllButKeepWhatIsNamed() {
        TestServer server;
        server.fillUsual();
        server.fill({.prefix = "frag:v4:", .count = 7, .idle = 30});
        server.put("frag:v1:lock:a", 7200);
        QCOMPARE(purge(server.address(), {"--force", "v4", "--pin", "v4"})["removed_keys"], 0);
        QCOMPARE(purge(server.address(), {"--force", "v4"})["removed_keys"], 7);
        const CliResult mistyped = purge(server.address(), {"--all-but", "v33"});
        QCOMPARE(mistyped.status, 3);
        QCONTAINS(mistyped.err, "v3, v2, v1");
        QCOMPARE(purge(server.address(), {"--force", "v2", "--keep-previous", "1"})["removed_keys"], 0);
        QCONTAINS(purge(server.address(), {"--pin", "2"}).err, "Correct the pin");
        QCOMPARE(purge(server.address(), {"--all-but", "v2", "--current", "v1"})["removed_keys"], 0);
        QCOMPARE(purge(server.address(), {"--all-but", "v1"})["removed_keys"], 0);
        QCOMPARE(purge(server.address(), {"--all-but", "v2"}).states("spared"), "v2=dead v3=current");
        QCOMPARE(server.keys("frag:v1:"), std::vector<Bytes>{"frag:v1:lock:a"});
    }

    void aNameThatWasSurelyMeantStopsThePurge() {
        const QString hash = "4b2e392816d93bae3b562a1200b0c7a3f3fd76d4";
        TestServer server;
        server.fillUsual();
        server.fill({.prefix = "frag:" + hash.toStdString() + ':', .idle = 3600});
        server.fill({.prefix = "frag:9f8e7d6:", .idle = 3600});
        for (const char* option : {"--pin", "--current"})
            for (const QString& name : QStringList{
                     "v1,v2", "v0 v1", "\"v1\"", QChar(QChar::ByteOrderMark) + QString("v1"), "V2", "4b2e392",
                     "4b2e3928…76d4", "4b2e3928...76d4", "9f8e7d6c5b4a", "frag:v1", "frag:v1:*", "4b*", "VERSION=v1"})
                QVERIFY2(purge(server.address(), {option, name}).status == 3, qPrintable(name));
        QCONTAINS(purge(server.address(), {"--keep", "v1"}).err, "Pin it instead");
        QCONTAINS(purge(server.address(), {"--keep", "frag:v1:"}).err, "write frag:v1:*");
        QCOMPARE(server.count(), 820);
        QCOMPARE(purge(server.address(), {"--pin", "v10", "--pin", "4b2e393", "--current", "v1.1"})["removed_keys"],
                 700);
    }

    void aFindingsFixKeepsWhatTheRulesKept() {
        TestServer server({"user a@pp on >pw ~* +@all"});
        server.fillUsual();
        server.fill({.prefix = "frag:v0:", .count = 7, .idle = 9000});
        for (const char* key : {"frag:v0:it's*", "frag:v0:\xff\x1b"})
            server.put(key, 9000);
        const QJsonArray findings =
            status("redis://a%40pp:pw@" + server.address(),
                   {"--pin", "v1", "--current", "v2", "--keep", R"(*it's\*)", "--keep", "*\x1b"})["findings"]
                .toArray();
        const auto dead = std::ranges::find(findings, "dead_generations",
                                            [](const QJsonValue& finding) { return finding["id"].toString(); });
        runProgram("bash",
                   {"-c", "REDISCLI_AUTH=pw " TIDEMARK_BIN "/" + QJsonValue(*dead)["fix"].toString() + " --yes"});
        QCOMPARE(server.count("frag:v0:"), 2);
        QCOMPARE(server.count(), 622);
    }

    void anAddressHasThePinsAndKeepRulesOfItsName() {
        TestServer server({"requirepass secret"});
        server.fillUsual();
        const ScratchHome home;
        const Target named{.name = "production", .port = server.port()};
        QVERIFY(SettingsStore().save({named}));
        QVERIFY(SettingsStore().edit(
            named, [](Rules& rules) { rules = {.scheme = {.keepGlobs = {"*:v2:7"}}, .pinned = {"v1"}}; }));
        qputenv("REDISCLI_AUTH", "secret\r"); // as from a .env file saved on Windows
        const auto forget = qScopeGuard([] { qunsetenv("REDISCLI_AUTH"); });
        QCOMPARE(purge(server.address())["removed_keys"], 199);
    }

    void anAddressHasTheOtherProtectionsOfItsNameToo() {
        for (const Rules& saved : {Rules{.current = {"v2"}}, Rules{.keepPrevious = 1},
                                   Rules{.scheme = {.pointerKeys = {"deployed"}}}, Rules{.quietSeconds = 5000}}) {
            TestServer server;
            server.fill({.prefix = "frag:v1:", .idle = 20'000});
            server.fill({.prefix = "frag:v2:", .idle = 3600});
            server.fill({.prefix = "frag:v3:"});
            server.put("deployed", 0, "v2");
            const ScratchHome home;
            const Target named{.name = "production", .port = server.port()};
            QVERIFY(SettingsStore().save({named}));
            QVERIFY(SettingsStore().edit(named, [&](Rules& rules) { rules = saved; }));
            QCOMPARE(purge(server.address())["removed_keys"], 100);
            QCOMPARE(server.count("frag:v2:"), 100);
        }
    }

    void aSignalStopsCleanlyAndASecondRunFinishes_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("Ctrl-C") << SIGINT;
        QTest::newRow("hang-up") << SIGHUP;
    }
    void aSignalStopsCleanlyAndASecondRunFinishes() {
        QFETCH(const int, number);
        TestServer server;
        server.fill({.prefix = "frag:v1:", .count = 60'000, .idle = 3600});
        server.fill({.prefix = "frag:v2:", .count = 200});
        std::atomic<qint64> purging = 0;
        const Relay relay(server.port(), {.tap = [&](BytesView sent) {
                              if (sent.contains("UNLINK"))
                                  if (const qint64 id = purging.exchange(0); id > 0) {
                                      kill(static_cast<pid_t>(id), number);
                                      QTest::qSleep(100); // a slow link
                                  }
                          }});
        Cli first(purgeArguments(relay.address()));
        purging = first.processId();
        const CliResult stopped = first.finish();
        QCOMPARE(stopped.status, 1);
        QCOMPARE(stopped["complete"], false);
        QVERIFY(server.count("frag:v1:") > 0);
        QCOMPARE(stopped["removed_keys"].toInt(), 60'000 - server.count("frag:v1:"));
        QCOMPARE(readPurgeLog(historyPath(relay.target())).value().entries.at(0).removedKeys(),
                 stopped["removed_keys"].toInteger());
        QCOMPARE(purge(server.address()).status, 0);
        QCOMPARE(server.count(), 200);
    }

    void waitsForThePreviousGenerationToGoQuiet() {
        TestServer server;
        server.fillUsual();
        server.fill({.prefix = "frag:v4:"});
        const Traffic current(server.target(), "frag:v4:");
        const QStringList options{"--current", "v4", "--quiet-for", "2s", "--wait"};
        {
            const Traffic straggler(server.target(), "frag:v3:");
            const CliResult ranOut = purge(server.address(), options + QStringList{"2s"});
            QCOMPARE(ranOut.status, 3);
            QCOMPARE(ranOut["removed_keys"], 500);
            QCOMPARE(ranOut.states("spared"), "v3=live v4=current");
        }
        const CliResult done = purge(server.address(), options + QStringList{"1m"});
        QCOMPARE(done.status, 0);
        QCOMPARE(done.entry("v3", "purged")["keys"], 100);
    }

    void aWaitOnAnIdleServerSaysThatTrafficIsMissing() {
        TestServer server;
        server.fill({.prefix = "frag:v1:", .idle = 3600});
        server.fill({.prefix = "frag:v2:", .idle = 3600});
        QCONTAINS(purge(server.address(), {"--current", "v2", "--wait", "1s"}).err,
                  "v1 is still unsure: nothing has replaced it");
    }

    void waitsForTheNamedVersionToAppear() {
        TestServer server;
        server.fill({.prefix = "frag:v1:"});
        Cli waiting(purgeArguments(server.address(), {"--current", "v2", "--quiet-for", "1s", "--wait", "1m"}));
        waitFor([&] { return !server.infoField("cmdstat_scan").empty(); });
        server.fill({.prefix = "frag:v2:"});
        const Traffic current(server.target(), "frag:v2:");
        QCOMPARE(waiting.finish()["removed_keys"], 100);
    }

    void whatTheWindowSavesReachesAWaitingPurge() {
        for (const Rules& saved : {Rules{.pinned = {"v1"}}, Rules{.scheme = {.keepGlobs = {"frag:v1:*"}}}}) {
            const ScratchHome home;
            TestServer server;
            server.fill({.prefix = "frag:v1:"});
            server.fill({.prefix = "frag:v2:"});
            const Traffic current(server.target(), "frag:v2:");
            auto straggler = std::make_unique<Traffic>(server.target(), "frag:v1:");
            Cli waiting(purgeArguments(server.address(), {"--current", "v2", "--quiet-for", "1s", "--wait", "1m"}));
            waitFor([&] { return !server.infoField("cmdstat_scan").empty(); });
            QVERIFY(SettingsStore().edit(server.target(), [&](Rules& rules) { rules = saved; }));
            straggler.reset();
            QCOMPARE(waiting.finish().status, 0);
            QCOMPARE(server.count(), 200);
        }
    }

    void protectionsHoldByNameAndByAddress() {
        const ScratchHome home;
        TestServer server;
        server.fillUsual();
        Target named{.name = "production", .port = server.port()};
        QVERIFY(SettingsStore().save({named}));
        QVERIFY(SettingsStore().edit(server.target(), [](Rules& rules) { rules.pinned = {"v1"}; }));
        QCOMPARE(purge("production")["removed_keys"], 200);
        QVERIFY(SettingsStore().edit(named, [](Rules& rules) { rules.pinned.clear(); }));
        QVERIFY(SettingsStore().load(server.target()).value().pinned.empty());
        named.readOnly = true;
        QVERIFY(SettingsStore().save({named}));
        QCONTAINS(purge(QString("localhost:%1").arg(server.port())).err, "read-only");
        QCOMPARE(server.count("frag:v1:"), 300);
    }

    void historyFollowsAnAddressToItsNewName() {
        const ScratchHome home;
        TestServer server;
        server.fillUsual();
        QCOMPARE(purge(server.address(), {"--force", "v1"}).status, 0);
        QVERIFY(SettingsStore().save({{.name = "production", .port = server.port()}}));
        QCONTAINS(cli({"purge", "production", "--yes", "--layout", "frag:{version}:{key}"}).out,
                  "2 purges have removed 500 keys");
    }

    void outputThatCannotBeWrittenIsAFailure() {
        if (!QFile::exists("/dev/full"))
            QSKIP("This system has no device that is always full.");
        TestServer server;
        server.fillUsual();
        QProcess program;
        program.setStandardOutputFile("/dev/full");
        program.start(TIDEMARK_BIN "/tidemark-cli", purgeArguments(server.address()));
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitCode(), 1);
        QCOMPARE(readPurgeLog(historyPath(server.target())).value().entries.at(0).removedKeys(), 500);
    }

    void aProxyThatRefusesToSpanSlots() {
        // A cluster of one node refuses just so, and the relay has it call itself standalone.
        TestServer server({"cluster-enabled yes"});
        std::vector<Bytes> numbers(16384);
        std::vector<BytesView> words{"CLUSTER", "ADDSLOTS"};
        for (std::size_t slot = 0; slot < numbers.size(); ++slot)
            words.emplace_back(numbers[slot] = std::to_string(slot));
        Commands own;
        own.add(words);
        server.connection().call(own);
        waitFor([&] { return server.run({"CLUSTER", "INFO"}).text().starts_with("cluster_state:ok"); });
        server.fillUsual();
        const Relay proxy(server.port(), {.rewrite = [](QByteArray bytes) {
                              return bytes.replace("cluster_enabled:1", "cluster_enabled:0")
                                  .replace("_mode:cluster", "_mode:proxied");
                          }});
        QCOMPARE(purge(proxy.address())["removed_keys"], 500);
    }

    void anUnwritableHomeStopsNothing() {
        TestServer server;
        server.fillUsual();
        const ScratchHome home;
        ScratchHome::pointAt("/dev/null/nowhere");
        const CliResult result = purge(server.address());
        QCOMPARE(result.status, 0);
        QCOMPARE(result["removed_keys"], 500);
    }
};

QTEST_GUILESS_MAIN(PurgeTest)
#include "purge_test.moc"
