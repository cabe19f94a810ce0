#include "core/connection/ssh_tunnel.h"

#include "core/base/tr.h"
#include "core/connection/child_environment.h"
#include "core/connection/link_failure.h"

#include <QRegularExpression>
#include <QVersionNumber>

#include <array>

#ifdef Q_OS_UNIX
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace tidemark {

using Step = LinkFailure::Step;

SshTunnel::SshTunnel(Target target) : m_target(std::move(target)) {
#ifdef Q_OS_UNIX
    if (!m_target.socketPath.isEmpty())
        requireSocketForwarding();
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
        throw LinkFailure(m_target, Step::Tunnel, Tr::tr("A tunnel cannot be set up: %1.").arg(qt_error_string()));
    for (const int end : ends)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    m_ssh.setChildProcessModifier([far = ends[1]] {
        dup2(far, STDIN_FILENO);
        dup2(far, STDOUT_FILENO);
        setsid(); // Ctrl-C must leave the tunnel up while the last answers are collected
    });
    m_ssh.setProcessEnvironment(childEnvironment());
    const QString far = m_target.socketPath.isEmpty() ? m_target.address() : m_target.socketPath;
    m_ssh.start("ssh", {"-o", "BatchMode=yes", "-W", far, "--", m_target.sshHost});
    const bool started = m_ssh.waitForStarted();
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        throw LinkFailure(m_target, Step::Tunnel,
                          Tr::tr("The ssh program cannot be started: install OpenSSH's client."), Failure::Kind::Login);
    }
    m_descriptor = ends[0];
#else
    throw LinkFailure(m_target, Step::Tunnel,
                      Tr::tr("Tidemark cannot open SSH tunnels on Windows: forward a port with ssh -L, or use WSL."),
                      Failure::Kind::Login);
#endif
}

void SshTunnel::requireSocketForwarding() const {
    // An older ssh takes the path without complaint, forwards nothing and stays silent.
    constexpr int patienceMillis = 5000;
    QProcess ssh;
    ssh.setProcessEnvironment(childEnvironment());
    ssh.start("ssh", {"-V"});
    ssh.waitForFinished(patienceMillis);
    const QVersionNumber version = QVersionNumber::fromString(
        QRegularExpression(R"(OpenSSH_(\d+\.\d+))").match(QString(ssh.readAllStandardError())).captured(1));
    if (!version.isNull() && version < QVersionNumber(9, 4))
        throw LinkFailure(m_target, Step::Tunnel,
                          Tr::tr("A Unix socket over SSH needs OpenSSH 9.4 or later here, and this is %1: upgrade it, "
                                 "give the server's TCP port, or forward the socket with ssh -L.")
                              .arg(version.toString()),
                          Failure::Kind::Login);
}

SshTunnel::~SshTunnel() {
    m_ssh.kill();
    m_ssh.waitForFinished();
}

void SshTunnel::explainClosure() {
    constexpr int graceMillis = 200;
    m_ssh.waitForFinished(graceMillis);
    const QByteArray said = m_ssh.readAllStandardError().trimmed();
    const QString host = printable(m_target.sshHost.toStdString());
    if (said.contains("open failed") || said.contains("forwarding failed") ||
        said.contains("forwarding request failed"))
        throw LinkFailure(m_target, Step::Reach,
                          Tr::tr("%1 cannot be reached from %2: check the address as that host sees it, and that it "
                                 "allows forwarding.")
                              .arg(subjectOf(m_target), host));
    if (m_ssh.state() != QProcess::NotRunning || m_ssh.exitCode() == 0 || said.isEmpty())
        return;
    // Trying a refused key again and again gets a client banned.
    const bool refused = said.contains("Permission denied") || said.contains("Host key verification failed");
    const QByteArray lastLine = said.mid(said.lastIndexOf('\n') + 1).left(200);
    throw LinkFailure(m_target, Step::Tunnel,
                      Tr::tr("SSH to %1 failed (%2): check that \"ssh %1\" works with no question asked.")
                          .arg(host, printable(lastLine.toStdString())),
                      refused ? Failure::Kind::Login : Failure::Kind::Fault);
}

} // namespace tidemark
