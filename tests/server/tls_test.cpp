#include "tests/support/certificates.h"
#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"
#include "tests/support/test_cluster.h"

using namespace tidemark;

namespace {

QString secure(quint16 port, const QString& login = {}) {
    return QString("rediss://%1localhost:%2").arg(login).arg(port);
}

} // namespace

class TlsTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;
    Certificates m_certificates;
    QStringList m_trust{"--cacert", m_certificates.file("ca.crt")};

private slots:
    void verifiesTheChainAndSendsTheName() {
        const quint16 port = freePort();
        TestServer server(m_certificates.serving(port), port);
        server.fillUsual();
        QCONTAINS(status(secure(port)).err, "not trusted");
        QCONTAINS(status(server.address()).err, "rediss://");
        QCONTAINS(status(secure(port), {"--cacert", "/no/such.crt"}).err, "cannot be read");
        std::atomic<bool> named = false;
        const Relay watched(port, {.tap = [&](BytesView sent) { named = named || sent.contains("localhost"); }});
        QCOMPARE(purge(secure(watched.target().port), m_trust)["removed_keys"], 500);
        QVERIFY(named);
    }

    void aTrustedCertificateForAnotherNameIsRejectedBeforeAuth() {
        const quint16 port = freePort();
        TestServer server(m_certificates.serving(port, "elsewhere"), port);
        QCONTAINS(status(secure(port, ":MARKER@"), m_trust).err, "not for localhost");
        QCOMPARE(server.infoField("cmdstat_auth"), "");
    }

    void aPinnedFingerprintTakesThePlaceOfTheChain() {
        const quint16 port = freePort();
        const TestServer server(m_certificates.serving(port, "ca"), port);
        QCOMPARE(status(secure(port), {"--fingerprint", m_certificates.fingerprint("ca")}).status, 0);
        QCONTAINS(status(secure(port), {"--fingerprint", m_certificates.fingerprint("server")}).err,
                  "other than the pinned one");

        const quint16 other = freePort();
        const TestServer trusted(m_certificates.serving(other), other);
        QCONTAINS(status(secure(other), m_trust + QStringList{"--fingerprint", m_certificates.fingerprint("ca")}).err,
                  "other than the pinned one");
    }

    void mutualTls() {
        const quint16 port = freePort();
        TestServer server(m_certificates.serving(port) << "tls-auth-clients yes", port);
        server.fillUsual();
        QCONTAINS(status(secure(port), m_trust).err, "client certificate");
        const QStringList client{"--cert", m_certificates.file("client.crt"), "--key",
                                 m_certificates.file("client.key")};
        QCOMPARE(purge(secure(port), m_trust + client)["removed_keys"], 500);
    }

    void aPlainPortIsNamedAsTheCause() {
        const TestServer plain;
        QCONTAINS(status(secure(plain.port())).err, "TLS port");
    }

    void clusterNodesAnnouncedByIpAreVerifiedByTheNameDialled() {
        TestCluster cluster(true, [this](quint16 port) { return m_certificates.serving(port) << "tls-cluster yes"; });
        cluster.fillUsual();
        QCOMPARE(purge(secure(cluster.node(1).port()), m_trust)["removed_keys"], 500);
        QCOMPARE(cluster.count(), 120);
    }
};

QTEST_GUILESS_MAIN(TlsTest)
#include "tls_test.moc"
