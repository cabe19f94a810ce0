#include "core/base/failure.h"
#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

using namespace tidemark;

class ConnectionTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void logsInByPasswordOrUser() {
        TestServer server({"requirepass \"a@b#c/%2F+=\"", "user app on >pw ~* +@all"});
        server.fillUsual();
        for (const QString& address :
             {"redis://:a%40b%23c%2F%252F+=@" + server.address(), "redis://app:pw@" + server.address(),
              "unix://app:pw@" + server.socket().socketPath,
              "valkey://" + server.address() + "/0/cache?username=app&password=pw",
              server.address() + ",password=a@b#c/%2F+=,ssl=False,abortConnect=False"})
            QCOMPARE(status(address).states(), "v1=dead v2=dead v3=current");
        qputenv("REDISCLI_AUTH", "a@b#c/%2F+=");
        const CliResult result = status(server.socket().socketPath);
        qunsetenv("REDISCLI_AUTH");
        QCOMPARE(result.status, 0);
    }

    void aWrongAddressGetsOneSentence() {
        const TestServer open;
        const TestServer locked({"requirepass right"});
        const TestServer noAuth({"rename-command AUTH \"\""});
        const Relay web(open.port(), {.rewrite = [](const QByteArray&) { return "HTTP/1.1 400 Bad Request\r\n\r\n"; }});
        const Relay giant(open.port(), {.rewrite = [](const QByteArray&) { return "*2000000000\r\n"; }});
        const Relay truncated(open.port(), {.rewrite = [](const QByteArray& reply) { return reply.chopped(1); }});
        for (const auto& [address, cause] : {std::pair{QString("127.0.0.1:%1").arg(freePort()), "Nothing is listening"},
                                             {m_home.path() + "/none.sock", "no socket"},
                                             {locked.address(), "needs a password"},
                                             {"redis://:MARKER@" + locked.address(), "refused the password"},
                                             {"redis://app:MARKER@" + locked.address(), "user name or password"},
                                             {"redis://:MARKER@" + open.address(), "has no password"},
                                             {"redis://:MARKER@" + noAuth.address(), "refused the password"},
                                             {open.address() + "/99", "no database"},
                                             {web.address(), "does not speak the Redis protocol"},
                                             {giant.address(), "million elements"},
                                             {truncated.address(), "did not answer within 5 s"}}) {
            const CliResult result = cli({"status", address});
            QCONTAINS(result.err, cause);
            QCOMPARE(result.status, 1);
            QCOMPARE(result.out, "");
            QCOMPARE(result.err.count('\n'), 1);
            QVERIFY(!result.err.contains("MARKER"));
        }
        QVERIFY(!cli({"status", open.address(), "redis://:MARKER@cache"}).err.contains("MARKER"));
        QCONTAINS(m_home.everything(), "refused the password");
        QVERIFY(!m_home.everything().contains("MARKER"));
    }

    void readOnlyIsEnforcedInTheConnection() {
        TestServer server;
        server.put("a", 0);
        Target target = server.target();
        target.readOnly = true;
        Connection connection(target, {});
        QVERIFY_THROWS_EXCEPTION(Failure, connection.ask({"UNLINK", "a"}));
        QVERIFY_THROWS_EXCEPTION(Failure, connection.ask({"CONFIG", "SET", "maxmemory", "1"}));
        QCOMPARE(connection.ask({"DBSIZE"}).integer(), 1);
    }

    void theDocumentedAclsAreEnough() {
        const QString page = readFile(TIDEMARK_TESTS_DIR "/../docs/connecting.md");
        QStringList users;
        for (const QString& line : page.split('\n'))
            if (line.startsWith("ACL SETUSER "))
                users << "user " + line.section(' ', 2);
        QCOMPARE(users.size(), 2);
        TestServer server(users);
        server.fill({.prefix = "frag:v0:", .count = 4000, .idle = 9000});
        server.fillUsual();
        const QString watcher = "redis://tidemark-watch:PASSWORD@" + server.address();
        QCOMPARE(status(watcher).states(), "v0=dead v1=dead v2=dead v3=current");
        QCOMPARE(status(watcher, {"--quick", "--current-key", "deployed"})["sampled"], true);
        QCOMPARE(server.infoField("errorstat_NOPERM"), "");
        QCONTAINS(purge(watcher).err, "does not allow UNLINK");
        QCOMPARE(purge("redis://tidemark-purge:PASSWORD@" + server.address())["removed_keys"], 4500);
    }
};

QTEST_GUILESS_MAIN(ConnectionTest)
#include "connection_test.moc"
