#include "core/connection/tls.h"

#include "core/base/tr.h"

#include <QFile>
#include <QSslConfiguration>
#include <QSslKey>
#include <QSslSocket>

namespace tidemark {
namespace {

constexpr auto seenCertificate = "tidemarkSeenCertificate";

LinkFailure refusal(const Target& target, const QString& sentence) {
    return {target, LinkFailure::Step::Tls, sentence, Failure::Kind::Login};
}

QByteArray contentsOf(const Target& target, const QString& path) {
    constexpr qint64 largest = 4 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw refusal(target, Tr::tr("%1 cannot be read (%2): check the path.").arg(path, file.errorString()));
    return file.read(largest);
}

QList<QSslCertificate> certificatesIn(const Target& target, const QString& path) {
    QList<QSslCertificate> certificates = QSslCertificate::fromData(contentsOf(target, path));
    if (certificates.empty())
        throw refusal(target, Tr::tr("%1 holds no certificate: give a PEM file.").arg(path));
    return certificates;
}

QSslKey keyIn(const Target& target, const QString& path, QSsl::KeyAlgorithm algorithm) {
    // With an empty pass phrase OpenSSL would ask for one on the terminal.
    QSslKey key(contentsOf(target, path), algorithm, QSsl::Pem, QSsl::PrivateKey, "-");
    if (key.isNull())
        throw refusal(
            target,
            Tr::tr("%1 holds no key for the client certificate: give a PEM file with no pass phrase.").arg(path));
    return key;
}

QString fingerprintOf(const QSslCertificate& certificate) {
    return certificate.digest(QCryptographicHash::Sha256).toHex();
}

QString nameToVerify(const Target& target) {
    return target.tls.serverName.isEmpty() ? target.host : target.tls.serverName;
}

/// A node that was announced by IP may have a certificate for that IP, and not for the name that was dialled.
bool isForThisAddress(const QSslError& problem, const Target& target) {
    return problem.error() == QSslError::HostNameMismatch &&
           problem.certificate().subjectAlternativeNames().contains(QSsl::IpAddressEntry, target.host);
}

} // namespace

void startHandshake(QSslSocket& socket, const Target& target) {
    const Tls& tls = target.tls;
    QSslConfiguration configuration = socket.sslConfiguration();
    configuration.setPeerVerifyMode(QSslSocket::VerifyPeer);
    if (!tls.caFile.isEmpty())
        configuration.setCaCertificates(certificatesIn(target, tls.caFile));
    if (!tls.certificateFile.isEmpty()) {
        configuration.setLocalCertificateChain(certificatesIn(target, tls.certificateFile));
        configuration.setPrivateKey(keyIn(target, tls.keyFile.isEmpty() ? tls.certificateFile : tls.keyFile,
                                          configuration.localCertificate().publicKey().algorithm()));
    }
    socket.setSslConfiguration(configuration);
    socket.setPeerVerifyName(nameToVerify(target));
    QObject::connect(&socket, &QSslSocket::sslErrors, [&socket, target](const QList<QSslError>& problems) {
        const QString seen = fingerprintOf(socket.peerCertificate());
        socket.setProperty(seenCertificate, seen); // the socket forgets it when it closes
        if (seen == target.tls.fingerprint ||
            std::ranges::all_of(problems, [&](const auto& p) { return isForThisAddress(p, target); }))
            socket.ignoreSslErrors(problems);
    });
    socket.startClientEncryption();
}

void verifyHandshake(const QSslSocket& socket, const Target& target) {
    const QString subject = subjectOf(target);
    const QString seen =
        socket.isEncrypted() ? fingerprintOf(socket.peerCertificate()) : socket.property(seenCertificate).toString();
    if (!seen.isEmpty() && !target.tls.fingerprint.isEmpty() && seen != target.tls.fingerprint)
        throw refusal(target, Tr::tr("%1 has a certificate other than the pinned one: find out why before you pin %2.")
                                  .arg(subject, seen));
    if (socket.isEncrypted())
        return;
    if (seen.isEmpty() || seen == target.tls.fingerprint)
        throw LinkFailure(target, LinkFailure::Step::Tls,
                          Tr::tr("%1 did not complete a TLS handshake: check that this is its TLS port, and whether it "
                                 "needs a client certificate.")
                              .arg(subject));
    const QList<QSslError> problems = socket.sslHandshakeErrors();
    if (std::ranges::all_of(problems, [](const QSslError& p) { return p.error() == QSslError::HostNameMismatch; }))
        throw refusal(target, Tr::tr("%1 has a certificate that is not for %2: connect by a name that is in it.")
                                  .arg(subject, nameToVerify(target)));
    const auto untrusted =
        std::ranges::find_if(problems, [](const QSslError& p) { return p.error() != QSslError::HostNameMismatch; });
    throw LinkFailure(
        target, LinkFailure::Step::Tls,
        Tr::tr("%1 has a certificate that is not trusted (%2): give its CA file, or check and pin its fingerprint, %3.")
            .arg(subject, untrusted->errorString(), seen),
        Failure::Kind::Login, {.untrustedFingerprint = seen});
}

} // namespace tidemark
