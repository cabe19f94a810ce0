#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <set>

using namespace tidemark;

namespace {

int serve(const TestServer& server, const QString& interpreter, const QString& site, const QString& revision) {
    return QProcess::execute(interpreter,
                             {TIDEMARK_TESTS_DIR "/fixtures/" + site, "redis://" + server.address(), revision});
}

std::set<Bytes> keysOn(TestServer& server) {
    const std::vector<Bytes> keys = server.keys();
    return {keys.begin(), keys.end()};
}

/// Serves revisions 1 and 2 hours ago, and 3 now. A revision that reads a key again renews it.
bool deployThrice(TestServer& server, const QString& interpreter, const QString& site) {
    for (const auto& [revision, lasted] : {std::pair{"1", 20'000}, {"2", 3600}}) {
        if (serve(server, interpreter, site, revision) != 0)
            return false;
        for (const Bytes& key : server.keys())
            server.age(key, lasted + static_cast<int>(server.run({"OBJECT", "IDLETIME", key}).integer().value()));
    }
    return serve(server, interpreter, site, "3") == 0;
}

void addPooledSites() {
    QTest::addColumn<QString>("interpreter");
    QTest::addColumn<QString>("site");
    QTest::addColumn<QString>("layout");
    QTest::addColumn<int>("generations");
    QTest::newRow("Symfony") << "/usr/bin/php" << "symfony_site.php" << "{version:10}:{key}" << 9;
    QTest::newRow("Rails") << "/usr/bin/ruby" << "rails_templates.rb" << "views/{scope}:{version:hex32}/{key}" << 6;
}

} // namespace

/// Real frameworks write the keys, and Tidemark finds the layout and purges the old deploy.
class FrameworkTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void findsAndPurges_data() {
        QTest::addColumn<QString>("interpreter");
        QTest::addColumn<QString>("site");
        QTest::addColumn<QStringList>("versions");
        QTest::addColumn<QString>("layout");
        QTest::newRow("Django") << "/usr/bin/python3" << "django_site.py" << QStringList{"6", "7"}
                                << "shop:{version:int}:{key}";
        QTest::newRow("Rails") << "/usr/bin/ruby" << "rails_site.rb" << QStringList{"a1b2c3d", "9f8e7d6"}
                               << "views/{version:hex7}/{key}";
    }
    void findsAndPurges() {
        QFETCH(const QString, interpreter);
        QFETCH(const QString, site);
        QFETCH(const QStringList, versions);
        QFETCH(const QString, layout);
        TestServer server;
        QCOMPARE(serve(server, interpreter, site, versions[0]), 0);
        for (const Bytes& key : server.keys())
            server.awaitIdle(key, 4);
        QCOMPARE(serve(server, interpreter, site, versions[1]), 0);

        const QJsonArray found = cli({"layouts", server.address(), "--json"})["layouts"].toArray();
        QCOMPARE(found.size(), 1);
        QCOMPARE(found[0]["layout"].toString(), layout);
        QCOMPARE(found[0]["versions"].toArray().size(), 2);
        const CliResult result = purge(server.address(), {"--layout", layout, "--quiet-for", "1s", "--without-ttl"});
        QCOMPARE(result.entry(versions[0], "purged")["keys"], 60);
        QCOMPARE(status(server.address(), {"--layout", layout})["kept"]["keys"], 2);
        QCOMPARE(server.count(), 62);
    }

    void findsPoolsAndTemplates_data() { addPooledSites(); }
    void findsPoolsAndTemplates() {
        QFETCH(const QString, interpreter);
        QFETCH(const QString, site);
        QFETCH(const QString, layout);
        QFETCH(const int, generations);
        TestServer server;
        QVERIFY(deployThrice(server, interpreter, site));
        QCOMPARE(server.count(), 40 * generations);
        const QJsonArray found = cli({"layouts", server.address(), "--json"})["layouts"].toArray();
        QCOMPARE(found.size(), 1);
        QCOMPARE(found[0]["layout"].toString(), layout);
        QCOMPARE(found[0]["versions"].toArray().size(), generations);
    }

    void purgesOnlyWhatWasReplaced_data() { addPooledSites(); }
    void purgesOnlyWhatWasReplaced() {
        QFETCH(const QString, interpreter);
        QFETCH(const QString, site);
        QFETCH(const QString, layout);
        TestServer fresh;
        QCOMPARE(serve(fresh, interpreter, site, "3"), 0);
        const std::set<Bytes> current = keysOn(fresh);
        QCOMPARE(current.size(), 120U);

        TestServer server;
        QVERIFY(deployThrice(server, interpreter, site));
        // A pool that is read only at start-up, and a template that nobody has asked for lately.
        int quiet = 0;
        for (const Bytes& key : current)
            if (key.contains(":App_Entity_") || key.starts_with("views/admin/")) {
                server.age(key, 1800);
                ++quiet;
            }
        QCOMPARE(quiet, 40);
        for (int run = 0; run < 2; ++run) { // a purge removes evidence too
            purge(server.address(), {"--layout", layout, "--without-ttl"});
            QVERIFY2(std::ranges::includes(keysOn(server), current), "a current key was deleted");
            QCOMPARE(server.count(), 120);
        }
    }
};

QTEST_GUILESS_MAIN(FrameworkTest)
#include "framework_test.moc"
