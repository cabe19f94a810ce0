#include "tests/support/ssh_host.h"

#include "tests/support/test.h"
#include "tests/support/test_server.h"

#include <QStandardPaths>

#include <pwd.h>
#include <unistd.h>

namespace tidemark {

SshHost::SshHost(const Ports& farPorts) {
    // Run by root, sshd wants the system set up for it, so it runs as a plain user and lets only that one in.
    const passwd* account = getuid() == 0 ? getpwnam("daemon") : getpwuid(getuid());
    const QString user = account->pw_name;
    const uid_t userId = account->pw_uid;
    const auto file = [this](const char* name) { return m_folder.filePath(name); };
    const QString port = QString::number(freePort());
    for (const char* key : {"host", "client"})
        runProgram("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", file(key)});

    if (!QFile::copy(toolPath("sshd"), file("sshd")))
        throw std::runtime_error("sshd was not found; scripts/test fetches it");

    writeFile(file("sshd_config"), QString("ListenAddress 127.0.0.1:%1\nHostKey %2\nAuthorizedKeysFile %3\nStrictModes "
                                           "no\nPidFile none\nMaxStartups 100\n")
                                       .arg(port, file("host"), file("client.pub"))
                                       .toUtf8());
    writeFile(file("known_hosts"), "bastion " + readFile(file("host.pub")));
    writeFile(file("ssh_config"),
              QString("Host jumped\n ProxyJump bastion\nHost bastion jumped\n HostKeyAlias bastion\n"
                      "Host *\n HostName 127.0.0.1\n Port %1\n User %2\n IdentityFile %3\n UserKnownHostsFile %4\n")
                  .arg(port, user, file("client"), file("known_hosts"))
                  .toUtf8());
    // ssh finds its config by the account and not by HOME, so a wrapper names ours.
    QString renumber;
    for (const auto& [far, real] : farPorts)
        renumber += QString("s/:%1$/:%2/;").arg(far).arg(real);
    writeFile(file("bin/ssh"),
              QString("#!/bin/sh\n{ echo \"$*\"; env; } >>%1\n"
                      "for word; do shift; set -- \"$@\" \"$(printf '%s\\n' \"$word\" | sed '%2')\"; done\nexec %3 -F "
                      "%4 \"$@\"\n")
                  .arg(file("calls"), renumber, QStandardPaths::findExecutable("ssh"), file("ssh_config"))
                  .toUtf8());
    runProgram("chmod", {"755", m_folder.path(), file("bin/ssh")});
    runProgram("chown", {user, file("host")});
    qputenv("PATH", file("bin").toUtf8() + ':' + m_path);

    m_daemon.setChildProcessModifier([userId] {
        if (setuid(userId) != 0)
            _exit(1);
    });
    m_daemon.setStandardErrorFile(file("log"));
    m_daemon.start(file("sshd"), {"-D", "-e", "-f", file("sshd_config")});
    waitFor([&] { return readFile(file("log")).contains("listening"); });
}

SshHost::~SshHost() {
    qputenv("PATH", m_path);
    m_daemon.kill();
    m_daemon.waitForFinished();
}

QString SshHost::calls() const {
    return readFile(m_folder.filePath("calls"));
}

} // namespace tidemark
