#include "core/history/purge_log.h"
#include "core/settings/store.h"
#include "tests/support/certificates.h"
#include "tests/support/cli.h"
#include "tests/support/ssh_host.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"

#include <QVersionNumber>

using namespace tidemark;

class SshTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;
    QStringList m_tunnel{"--ssh", "bastion"};

private slots:
    void reachesAPrimaryAndItsReplicaWithNoSecretInSight() {
        const quint16 far = freePort();
        TestServer primary({"requirepass MARKER"});
        TestServer replica({"requirepass MARKER", "masterauth MARKER", QString("replica-announce-port %1").arg(far)});
        replica.replicate(primary);
        primary.fillUsual();
        primary.run({"WAIT", "1", "10000"});
        replica.run({"GET", "frag:v2:5"});
        const SshHost host(SshHost::Ports{{far, replica.port()}});
        qputenv("REDISCLI_AUTH", "MARKER");
        const CliResult result = purge(primary.address(), {"--ssh", "jumped"});
        qunsetenv("REDISCLI_AUTH");
        QCOMPARE(result.states("spared"), "v2=live v3=current");
        QCONTAINS(host.calls(), primary.address());
        QVERIFY(!host.calls().contains("MARKER"));
    }

    void namesWhatWentWrong() {
        const TestServer server;
        const SshHost host;
        QCONTAINS(status(server.address(), {"--ssh", "stranger"}).err, "Host key verification failed");
        QCONTAINS(status(server.address(), {"--ssh", "nosuchuser@bastion"}).err, "Permission denied");
        QCONTAINS(status(QString("127.0.0.1:%1").arg(freePort()), m_tunnel).err, "cannot be reached from bastion");
        QCOMPARE(status(server.address(), {"--ssh=-oProxyCommand=true"}).status, 2);
    }

    void aUnixSocketWorksOrTheVersionIsNamed() {
        TestServer server({"unixsocketperm 777"});
        server.fillUsual();
        runProgram("chmod", {"755", server.folder()}); // sshd may run as another user
        const SshHost host;
        const QString version = runProgram("sh", {"-c", "ssh -V 2>&1"}).section('_', 1);
        const CliResult result = status(server.socket().socketPath, m_tunnel);
        if (QVersionNumber::fromString(version) < QVersionNumber(9, 4))
            QCONTAINS(result.err, "needs OpenSSH 9.4 or later here, and this is " + version.section('p', 0, 0));
        else
            QCOMPARE(result.states(), "v1=dead v2=dead v3=current");
    }

    void carriesTlsAndSentinel() {
        const Certificates certificates;
        const quint16 port = freePort();
        TestServer server(certificates.serving(port), port);
        server.fillUsual();
        const SshHost host;
        QCOMPARE(purge(QString("localhost:%1").arg(port),
                       m_tunnel + QStringList{"--cacert", certificates.file("ca.crt")})["removed_keys"],
                 500);
        TestSentinel site;
        site.primary.fillUsual();
        QCOMPARE(purge(site.url(), m_tunnel)["removed_keys"], 500);
        QCONTAINS(host.calls(), site.sentinel.address());
    }

    void everyClusterNodeGoesThroughTheTunnel() {
        SshHost::Ports farPorts;
        TestCluster cluster(false, [&](quint16 port) {
            const quint16 far = freePort();
            farPorts[far] = port;
            return QStringList{QString("cluster-announce-port %1").arg(far),
                               QString("cluster-announce-bus-port %1").arg(port + 10'000)};
        });
        cluster.fillUsual();
        QCOMPARE(status(cluster.node(0).address())["complete"], false);
        const SshHost host(farPorts);
        QCOMPARE(purge(cluster.node(0).address(), m_tunnel)["removed_keys"], 500);
    }

    void oneAddressThroughTwoTunnelsIsTwoServers() {
        TestServer near;
        TestServer far;
        near.fillUsual();
        far.fillUsual();
        const SshHost host(SshHost::Ports{{near.port(), far.port()}});
        const Target staging{.name = "staging", .port = near.port()};
        const Target production{.name = "production", .port = near.port(), .sshHost = "bastion"};
        for (const Target& target : {staging, production})
            QVERIFY(SettingsStore().save({target}));
        QVERIFY(SettingsStore().edit(production, [](Rules& rules) { rules = {.accepted = true, .pinned = {"v1"}}; }));

        QCOMPARE(cli({"purge", "staging", "--yes"}).status, 2);
        QCOMPARE(cli({"purge", "production", "--yes", "--json"})["removed_keys"], 200);
        QCOMPARE(near.count(), 620);
        QCOMPARE(readPurgeLog(historyPath(production)).value().entries.size(), 1U);
        QVERIFY(readPurgeLog(historyPath(staging)).value().entries.empty());

        QVERIFY(SettingsStore().save({{.name = "production", .port = near.port()}}));
        QCOMPARE(cli({"purge", "production", "--yes"}).status, 2);
    }
};

QTEST_GUILESS_MAIN(SshTest)
#include "ssh_test.moc"
