#include "core/settings/store.h"
#include "tests/gui/desk.h"
#include "tests/support/certificates.h"
#include "tests/support/cli.h"
#include "tests/support/ssh_host.h"
#include "tests/support/test_cluster.h"

#include <QClipboard>
#include <QTreeWidget>

using namespace tidemark;

class ConnectingTest : public QObject {
    Q_OBJECT

private slots:
    void aPastedUrlIsTestedPinnedAndSaved() {
        const Certificates certificates;
        const quint16 port = freePort();
        TestServer server(certificates.serving(port, "ca") << "user app on >MARKER ~* +@all -pttl", port);
        server.fillUsual();
        Desk desk;
        QApplication::clipboard()->setText(QString(" rediss://app:MARKER@localhost:%1\n").arg(port));
        desk.find<QLineEdit>("Address")->selectAll();
        desk.find<QLineEdit>("Address")->paste();
        QCOMPARE(desk.text("Address"), QString("rediss://localhost:%1/0").arg(port));
        QCOMPARE(desk.text("Password"), "MARKER");

        desk.click("test");
        QCONTAINS(desk.text("testSteps"), "✓ Reach    ✗ TLS: failed");
        desk.snap("test-untrusted");
        desk.click("trust");
        desk.click("test");
        QTRY_CONTAINS(desk.text("testSteps"), "✓ TLS    ✓ Log in    ! Commands: limited");
        QCONTAINS(desk.text("connectProblem"), "PTTL");

        desk.type("Name, to save it", "shop production");
        desk.find<QComboBox>("Colour")->setCurrentText("Red");
        desk.click("save");
        QTRY_CONTAINS(desk.text("connectProblem"), "asked for each time");
        desk.snap("saved");
        QVERIFY(!desk.everything().contains("MARKER"));
        QCONTAINS(status("shop production").err, "refused the user name or password");
        qputenv("REDISCLI_AUTH", "MARKER");
        QCOMPARE(status("shop production").states(), "v1=dead v2=dead v3=current");

        auto* saved = desk.find<QTreeWidget>("Saved connections");
        saved->setCurrentItem(saved->topLevelItem(0));
        QCOMPARE(desk.text("Password"), "");
        desk.click("connect");
        QTRY_CONTAINS(desk.text("connectProblem"), "password");
        desk.type("Password", "MARKER");
        desk.click("connect");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Dead v3=Current", patienceMillis);
        QCOMPARE(desk.window.windowTitle(), "shop production – Tidemark");
        QCOMPARE(desk.controller.dashboard()->colour, "red");
    }

    void aTlsClusterThroughSsh() {
        const Certificates certificates;
        TestCluster cluster(
            true, [&](quint16 port) { return certificates.serving(port) << "tls-cluster yes" << "maxmemory 24mb"; });
        cluster.fill({.prefix = "frag:v1:", .count = 3000, .idle = 3600, .valueBytes = 5000});
        cluster.fill({.prefix = "frag:v1:{tag}:", .count = 1800, .idle = 3600, .valueBytes = 5000});
        cluster.fill({.prefix = "frag:v2:", .count = 2000, .valueBytes = 5000});
        const SshHost host;
        Desk desk;
        const Target target{.name = "production",
                            .host = "localhost",
                            .port = cluster.node(0).port(),
                            .tls = {.enabled = true, .caFile = certificates.file("ca.crt")},
                            .sshHost = "bastion"};
        QVERIFY(SettingsStore().edit(target, [](Rules& rules) { rules.accepted = true; }));
        desk.controller.connectTo({target, "red"});
        QTRY_CONTAINS(desk.verdict(), cluster.owner("{tag}").address() + " is over the red line");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Current", patienceMillis);
        desk.snap("cluster");
        desk.openTab("Nodes");
        QCONTAINS(desk.text("skew"), cluster.owner("{tag}").address() + " holds");
        desk.snap("nodes");
        desk.openTab("Overview");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 4,800 keys");
        QCOMPARE(cluster.count(), 2000);
        desk.click("offer");

        desk.openTab("Sizing");
        desk.type("New maxmemory", "64mb");
        desk.click("apply");
        QTRY_CONTAINS(desk.text("applyStatus"), "on each primary");
        desk.openTab("Overview");
        cluster.stop(2);
        QTRY_CONTAINS(desk.verdict(), "incomplete");
        desk.snap("incomplete");
    }

    void sentinelFromTheForm() {
        TestSentinel site;
        site.primary.fillUsual();
        Desk desk;
        desk.type("Address", "redis+sentinel://" + site.sentinel.address() + "/cache");
        desk.type("Password", "data");
        desk.click("test");
        QCOMPARE(desk.text("testSteps"), "✗ Sentinel: failed");
        desk.click("connect");
        desk.type("Sentinel password", "watch");
        desk.click("connect");
        QTRY_COMPARE_WITH_TIMEOUT(desk.states(), "v1=Dead v2=Dead v3=Current", patienceMillis);
    }

    void millionsOfPrefixesLeaveItLive() {
        TestServer server;
        constexpr int batch = 2000;
        for (int first = 0; first < 2'000'000; first += batch) {
            std::vector<Bytes> words{"MSET"};
            for (int i = first; i < first + batch; ++i) {
                Bytes prefix = QByteArray::number(i, 26).toStdString();
                std::ranges::transform(prefix, prefix.begin(),
                                       [](char c) { return isDigit(c) ? static_cast<char>(c - '0' + 'A') : c; });
                words.insert(words.end(), {prefix + ":x", "1"});
            }
            Commands commands;
            commands.add(std::vector<BytesView>(words.begin(), words.end()));
            server.connection().call(commands);
        }
        Desk desk;
        desk.connectTo(server.target());
        const Picture picture = *desk.controller.dashboard()->picture();
        QCOMPARE(picture.other.keys.value, 2'000'000.0);
        QVERIFY(picture.prefixes.size() <= 501 && picture.keyspace.sample->size() < 30'000);
        QVERIFY(desk.find<MemoryChart>()->stack().layers.size() <= Stack::mostLayers);
    }
};

QTEST_MAIN(ConnectingTest)
#include "connecting_test.moc"
