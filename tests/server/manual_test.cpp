#include "core/settings/store.h"
#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <QDir>
#include <QRegularExpression>

using namespace tidemark;

namespace {

constexpr auto source = TIDEMARK_TESTS_DIR "/../";

QString manPage(const QString& program) {
    return QString(readFile(source + ("resources/" + program + ".1"))).replace("\\-", "-").replace("\\(aq", "'");
}

QStringList allMatches(const QString& text, const char* pattern) {
    QStringList found;
    for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        found << match.captured(1);
    return found;
}

QStringList pages() {
    return QDir(QString(source) + "docs").entryList({"*.md"}).replaceInStrings(QRegularExpression("^"), "docs/")
           << "README.md";
}

} // namespace

/// The manual against the installed program.
class ManualTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void initTestCase() {
        runProgram(TIDEMARK_CMAKE,
                   {"--install", QString(TIDEMARK_BIN) + "/..", "--component", "cli", "--prefix", m_home.path()});
        qputenv("PATH", m_home.path().toUtf8() + "/bin:" + qgetenv("PATH"));
    }

    void everyExampleRuns_data() {
        QTest::addColumn<QString>("command");
        QStringList commands = allMatches(manPage("tidemark-cli"), "^(tidemark-cli [a-z].*)$");
        for (const QString& page : pages())
            commands << allMatches(readFile(source + page), "^    (tidemark-cli (?!demo|watch|.*(?:TARGET|NAME)).*)$");
        commands.removeDuplicates();
        QVERIFY(commands.size() > 10);
        for (const QString& command : commands)
            QTest::newRow(qPrintable(command)) << command;
    }
    void everyExampleRuns() {
        QFETCH(QString, command);
        TestServer server({"maxmemory 64mb"});
        server.fillUsual();
        server.put("deploy:version", 0, "v3");
        qputenv("REDIS_URL", server.target().url().toUtf8());
        qputenv("VERSION", "v3");
        QFile::remove(SettingsStore::usualPath());
        QProcess shell;
        shell.setWorkingDirectory(m_home.path());
        shell.start("sh", {"-ec", command.replace("127.0.0.1:6379", server.address())});
        QVERIFY(shell.waitForFinished(patienceMillis));
        const bool warns =
            command.startsWith("tidemark-cli check") && !command.contains("||"); // of the dead generations
        QVERIFY2(shell.exitCode() == (warns ? 1 : 0), shell.readAllStandardError());
        QCOMPARE(server.count("frag:v1:"), command.contains("--yes") ? 0 : 300);
        QCOMPARE(server.count("frag:v3:"), 100);
    }

    void theManPageAndTheManualNameEveryOption() {
        QString help = cli({"--help"}).out;
        for (const char* verb : {"status", "purge", "keys", "sweep", "size", "layouts", "check", "watch"})
            help += cli({verb, "--help"}).out;
        help += cli({"connections", "add", "--help"}).out;
        const auto optionsIn = [](const QString& text) {
            const QStringList all = allMatches(text, "(--[a-z][a-z-]+)");
            return QSet(all.begin(), all.end());
        };
        QCOMPARE(optionsIn(manPage("tidemark-cli")), optionsIn(help));
        QString manual;
        for (const QString& page : pages())
            manual += readFile(source + page);
        QCOMPARE((optionsIn(help) - optionsIn(manual)).values(), QStringList());
    }

    void aUsageErrorPointsToTheRightHelp() {
        QCONTAINS(cli({"stauts"}).err, "commands status, purge,");
        QCONTAINS(cli({"size", "--nope"}).err, "Try tidemark-cli size --help");
    }

    void everyLinkLeadsSomewhere() {
        for (const QString& page : pages()) {
            for (const QString& link : allMatches(readFile(source + page), R"(\]\(([^)]+)\))")) {
                const QString path = QFileInfo(source + page).dir().filePath(link.section('#', 0, 0));
                QVERIFY2(QFile::exists(path), qPrintable(page + ": " + link));
                if (link.contains('#'))
                    QCONTAINS(QString(readFile(path)).toLower().remove('?').replace(' ', '-'),
                              "#-" + link.section('#', 1) + '\n');
            }
        }
    }
};

QTEST_GUILESS_MAIN(ManualTest)
#include "manual_test.moc"
