#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <map>

namespace tidemark {

/// A real sshd on loopback, which `ssh bastion` reaches while this object lives. `ssh stranger` reaches it with no
/// known host key, and `ssh jumped` through a jump host.
class SshHost {
public:
    using Ports = std::map<quint16, quint16>;

    /// `farPorts` are ports that exist only on the far side, each with the real one that it stands for.
    explicit SshHost(const Ports& farPorts = {});
    ~SshHost();
    Q_DISABLE_COPY_MOVE(SshHost)

    /// The arguments and environment of every ssh that has run.
    [[nodiscard]] QString calls() const;

private:
    QTemporaryDir m_folder;
    QByteArray m_path = qgetenv("PATH");
    QProcess m_daemon;
};

} // namespace tidemark
