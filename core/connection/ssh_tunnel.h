#pragma once

#include "core/connection/target.h"

#include <QProcess>

namespace tidemark {

/// One `ssh -W` that carries one connection. It is the system's ssh, so the person's config, agent, jump hosts and
/// host-key checks apply, and it opens no port that another user could connect to.
class SshTunnel {
public:
    /// Throws LinkFailure.
    explicit SshTunnel(Target target);
    ~SshTunnel();
    Q_DISABLE_COPY_MOVE(SshTunnel)

    /// The near end, as a connected socket for the caller to own.
    [[nodiscard]] int descriptor() const { return m_descriptor; }
    /// When the link has closed: throws what ssh said, if it gave a reason.
    void explainClosure();

private:
    void requireSocketForwarding() const;

    Target m_target;
    int m_descriptor = -1;
    QProcess m_ssh;
};

} // namespace tidemark
