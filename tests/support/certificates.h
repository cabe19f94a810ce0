#pragma once

#include <QTemporaryDir>

namespace tidemark {

/// A private CA, and certificates from it made with the openssl program: "server" for localhost, "elsewhere" for
/// another name, and "client".
class Certificates {
public:
    Certificates();

    [[nodiscard]] QString file(const QString& name) const { return m_folder.filePath(name); }
    [[nodiscard]] QString fingerprint(const QString& name) const;
    /// Lines of redis.conf that make `port` the TLS port, and the only one.
    [[nodiscard]] QStringList serving(quint16 port, const QString& name = "server") const;

private:
    QTemporaryDir m_folder;
};

} // namespace tidemark
