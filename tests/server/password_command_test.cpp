#include "core/base/wait.h"
#include "core/connection/link_failure.h"
#include "core/connection/password_command.h"
#include "core/connection/server.h"
#include "core/connection/target_url.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"

using namespace tidemark;

namespace {

QString failureOf(const std::function<void()>& job) {
    try {
        job();
        return {};
    } catch (const Failure& failure) {
        return failure.message();
    }
}

} // namespace

class PasswordCommandTest : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void eachConnectionGetsAFreshToken() {
        TestServer server({"user app on >first ~* +@all"});
        const QString token = m_folder.filePath("token");
        const Target target{
            .port = server.port(), .user = "app", .password = "stale", .passwordCommand = "cat '" + token + "' | cat"};
        writeFile(token, "first\n");
        const Connection first(target, {});
        server.run({"ACL", "SETUSER", "app", "resetpass", "> second "});
        QCONTAINS(failureOf([&] { const Connection refused(target, {}); }), "refused what the password command");
        writeFile(token, " second \r\n");
        for (const Target& next : {target, first.target()})
            QCOMPARE(Connection(next, {}).ask({"ACL", "WHOAMI"}).text(), "app");
    }

    void aClusterRunsItOnce() {
        TestCluster cluster(true, [](quint16) { return QStringList{"user app on >token ~* +@all"}; });
        const QString runs = m_folder.filePath("runs");
        Server server(
            {.port = cluster.node(1).port(), .user = "app", .passwordCommand = "echo >>'" + runs + "'; echo token"},
            {});
        server.dialReplicas();
        QCOMPARE(server.nodes().size(), 4U);
        QCOMPARE(readFile(runs), "\n");
    }

    void sentinelsKeepTheirOwnPassword() {
        const TestSentinel site;
        Target target = parseTarget(site.url("")).value();
        target.passwordCommand = "echo data";
        QCOMPARE(Server(target, {}).info().address, site.primary.address());
    }

    void aFailureRepeatsNothing() {
        qputenv("REDISCLI_AUTH", "MARKER");
        for (const auto& [command, cause] : {std::pair{"echo MARKER; echo MARKER >&2; exit 3", "failed with status 3"},
                                             {"/no/such/MARKER", "cannot be started"},
                                             {"echo $REDISCLI_AUTH", "printed nothing"},
                                             {"echo MARKER; echo MARKER", "more than a password"},
                                             {"yes MARKER", "more than a password"},
                                             {"echo MARKER; kill $$", "ended by a signal"}}) {
            const Target target{.passwordCommand = command};
            const QString message = failureOf([&] { fetchPassword(target, {}); });
            QCONTAINS(message, cause);
            QVERIFY(!message.contains("MARKER"));
        }
        qunsetenv("REDISCLI_AUTH");
    }

    void aSlowCommandIsEnded() {
        QCONTAINS(failureOf([] { fetchPassword({.passwordCommand = "echo MARKER; sleep 60"}, {}, 0.2); }),
                  "did not finish");
        const QString started = m_folder.filePath("started");
        bool cancelled = false;
        std::jthread job([&](const std::stop_token& stop) {
            try {
                fetchPassword({.passwordCommand = "echo >'" + started + "'; sleep 60 | cat"}, stop);
            } catch (const Cancelled&) {
                cancelled = true;
            }
        });
        waitFor([&] { return QFile::exists(started); });
        const double asked = clockNow();
        job = {};
        QVERIFY(cancelled && clockNow() - asked < 5);
    }
};

QTEST_GUILESS_MAIN(PasswordCommandTest)
#include "password_command_test.moc"
