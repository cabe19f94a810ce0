#include "core/base/wait.h"
#include "core/history/purge_log.h"
#include "core/settings/store.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

Report reportOf(const Bytes& version, std::int64_t keys, Report::End end = Report::End::Done) {
    return {.end = end,
            .purged = {{{version}, {}, keys, static_cast<double>(keys) * 1024, end == Report::End::Done ? keys : 1348}},
            .usedBefore = 1 << 20,
            .unixTime = unixNow(),
            .layouts = Scheme().layoutsText()};
}

} // namespace

class StorageTest : public QObject {
    Q_OBJECT

private slots:
    void rulesComeBackWhole() {
        const ScratchHome home;
        const Rules rules{.scheme = {.layouts = {Layout::parse("a%20\xff:{version:any}").value()},
                                     .keepGlobs = {"*[x]\\"},
                                     .keepWords = false,
                                     .pointerKeys = {"p"}},
                          .accepted = true,
                          .current = {Bytes("\0v", 2)},
                          .pinned = {"версия"},
                          .keepPrevious = 2,
                          .quietSeconds = 7,
                          .ignoreReplicas = true,
                          .cacheWithoutTtl = {"a"},
                          .dataWithoutTtl = {"b"},
                          .limit = std::int64_t{5} << 30,
                          .redLine = 0.8};
        const Target target{.password = "MARKER"};
        QVERIFY(SettingsStore().edit(target, [&](Rules& saved) { saved = rules; }));
        QVERIFY(SettingsStore().load(target).value() == rules);
        QVERIFY(SettingsStore().load({.database = 1}).value() == Rules());
        QVERIFY(!home.everything().contains("MARKER"));
    }

    void opensFormatOneAsPeopleSaveIt() {
        const ScratchHome home;
        const QByteArray plain = readFile(TIDEMARK_TESTS_DIR "/fixtures/settings-format-1.json");
        for (const QByteArray& text : {plain, "\xef\xbb\xbf" + QByteArray(plain).replace("\n", "\r\n")}) {
            writeFile(SettingsStore::usualPath(), text);
            const Rules rules = SettingsStore().load({}).value();
            QCOMPARE(rules.scheme.layoutsText(), "shop:{version:int}:{key}");
            QVERIFY(rules.accepted && rules.pinned == std::set<Bytes>{"6"} && rules.limit == 1 << 29);
            QVERIFY(rules.cacheWithoutTtl.empty() && rules.dataWithoutTtl.empty());
        }
    }

    void upgradesWhatTheFirstReleasesWindowWrote() {
        const ScratchHome home;
        writeFile(SettingsStore::usualPath(), readFile(TIDEMARK_TESTS_DIR "/fixtures/settings-format-1-window.json"));
        const Target target{.port = 17393};
        QVERIFY(SettingsStore().edit(target, [](Rules& rules) { rules.pinned = {"v1"}; }));
        QCOMPARE(SettingsStore().load(target).value(), (Rules{.accepted = true, .pinned = {"v1"}, .limit = 1 << 29}));
        QCONTAINS(readFile(SettingsStore::usualPath()), R"("format": 3)");
    }

    void aDamagedOrNewerFileIsLeftAlone() {
        const ScratchHome home;
        const QByteArray rules = R"({"format": 1, "rules": {"redis://127.0.0.1:6379/0": {%}}})";
        for (const auto& [text, cause] : {std::pair{QByteArray("{\n\"format\": 1,,"), "line 2"},
                                          {R"({"format": 99})", "newer"},
                                          {"[]", "not a Tidemark"},
                                          {R"({"format": 1, "rule": {}})", "rule"},
                                          {R"({"format": 1, "rules": {"a:b:c": {}}})", "not an address"},
                                          {QByteArray(rules).replace("%", R"("pined": ["v1"])"), "pined"},
                                          {QByteArray(rules).replace("%", R"("pinned": [7])"), "pinned"},
                                          {QByteArray(rules).replace("%", R"("quiet_seconds": 0)"), "quiet_seconds"}}) {
            writeFile(SettingsStore::usualPath(), text);
            QCONTAINS(SettingsStore().load({}).error(), cause);
            QVERIFY(!SettingsStore().edit({}, [](Rules&) {}));
            QCOMPARE(readFile(SettingsStore::usualPath()), text);
        }
        writeFile(historyPath({}), "not a database, but somebody's");
        QVERIFY(!appendToPurgeLog(historyPath({}), reportOf("v1", 1)));
        QCOMPARE(readFile(historyPath({})), "not a database, but somebody's");
    }

    void thePurgeLogKeepsARunningTotal() {
        const ScratchHome home;
        const QString path = historyPath({});
        for (const Report& report :
             {reportOf("v1", 700), reportOf("v'2", 600, Report::End::Cancelled), Report(), reportOf("v'2", 748)})
            QVERIFY(appendToPurgeLog(path, report));
        const PurgeLog log = readPurgeLog(path).value();
        QCOMPARE(log.totalText(), "3 purges have removed 2,048 keys and about 2 MB.");
        Past past;
        log.addLargestTo(past, {.layouts = {Layout::parse("a{version}").value()}}, 0);
        QVERIFY(past.largest.empty());
        log.addLargestTo(past, {}, 0);
        QCOMPARE(past.largest.size(), 1U);
        QCOMPARE(past.largest.begin()->second.version, "v'2");
        QCOMPARE(past.largest.begin()->second.keys, 1348.0);
        QVERIFY(log.entries.front().usedBefore && !log.entries.front().usedAfter);
    }

    void anAddressIsUnderstoodHoweverItIsWritten() {
        const ScratchHome home;
        for (const char* address : {"redis://127.0.0.1:6379", "localhost:6379", "127.0.0.1", "redis://localhost/0",
                                    "rediss://localhost:6379/0"}) {
            writeFile(SettingsStore::usualPath(),
                      QByteArray(R"({"format": 1, "rules": {"%": {"pinned": ["v1"]}}})").replace("%", address));
            QCOMPARE(SettingsStore().load({}).value().pinned, std::set<Bytes>{"v1"});
            QVERIFY(SettingsStore().load({.database = 1}).value().pinned.empty());
        }
    }

    void aFolderThatCannotBeReadIsNotAnEmptyOne() {
        const ScratchHome home;
        const QString folder = QFileInfo(SettingsStore::usualPath()).path();
        QVERIFY(QFile::link(folder, folder)); // which, unlike a lack of permission, stops root too
        QCONTAINS(SettingsStore().load({}).error(), "cannot be used");
    }
};

QTEST_GUILESS_MAIN(StorageTest)
#include "storage_test.moc"
