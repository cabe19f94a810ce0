#include "tests/support/certificates.h"

#include "tests/support/test.h"

namespace tidemark {

Certificates::Certificates() {
    const auto make = [this](const QString& name, const QStringList& more) {
        runProgram("openssl", QStringList{"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                                          "-nodes", "-days", "2", "-subj", "/CN=" + name, "-keyout",
                                          file(name + ".key"), "-out", file(name + ".crt")} +
                                  more);
    };
    make("ca", {});
    for (const auto& [name, host] :
         {std::pair{"server", "localhost"}, {"elsewhere", "other.invalid"}, {"client", "client.invalid"}})
        make(name, {"-CA", file("ca.crt"), "-CAkey", file("ca.key"), "-addext", QString("subjectAltName=DNS:") + host,
                    "-addext", "basicConstraints=CA:FALSE"});
}

QString Certificates::fingerprint(const QString& name) const {
    return runProgram("openssl", {"x509", "-noout", "-fingerprint", "-sha256", "-in", file(name + ".crt")});
}

QStringList Certificates::serving(quint16 port, const QString& name) const {
    return {"port 0",
            QString("tls-port %1").arg(port),
            "tls-cert-file " + file(name + ".crt"),
            "tls-key-file " + file(name + ".key"),
            "tls-ca-cert-file " + file("ca.crt"),
            "tls-auth-clients no",
            "tls-replication yes"};
}

} // namespace tidemark
