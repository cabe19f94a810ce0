#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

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
        const auto serve = [&](const QString& version) {
            return QProcess::execute(interpreter,
                                     {TIDEMARK_TESTS_DIR "/fixtures/" + site, "redis://" + server.address(), version});
        };
        QCOMPARE(serve(versions[0]), 0);
        for (const Bytes& key : server.keys())
            server.awaitIdle(key, 4);
        QCOMPARE(serve(versions[1]), 0);

        const QJsonArray found = cli({"layouts", server.address(), "--json"})["layouts"].toArray();
        QCOMPARE(found.size(), 1);
        QCOMPARE(found[0]["layout"].toString(), layout);
        QCOMPARE(found[0]["versions"].toArray().size(), 2);
        const CliResult result = purge(server.address(), {"--layout", layout, "--quiet-for", "1s", "--without-ttl"});
        QCOMPARE(result.entry(versions[0], "purged")["keys"], 60);
        QCOMPARE(status(server.address(), {"--layout", layout})["kept"]["keys"], 2);
        QCOMPARE(server.count(), 62);
    }
};

QTEST_GUILESS_MAIN(FrameworkTest)
#include "framework_test.moc"
