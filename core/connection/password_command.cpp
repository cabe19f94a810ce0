#include "core/connection/password_command.h"

#include "core/base/format.h"
#include "core/base/wait.h"
#include "core/connection/child_environment.h"
#include "core/connection/link_failure.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTextStream>

#ifdef Q_OS_UNIX
#include <csignal>
#include <unistd.h>
#endif

namespace tidemark {
namespace {

void startShell(QProcess& shell, const QString& command) {
    shell.setProcessEnvironment(childEnvironment());
    shell.setStandardInputFile(QProcess::nullDevice());
    shell.setStandardErrorFile(QProcess::nullDevice());
#ifdef Q_OS_UNIX
    shell.setChildProcessModifier([] { setsid(); }); // so that a whole pipeline can be ended
    shell.start("/bin/sh", {"-c", command});
#else
    shell.setNativeArguments("/d /s /c \"" + command + '"');
    shell.start(qEnvironmentVariable("COMSPEC", "cmd.exe"), QStringList());
#endif
}

void endShell(QProcess& shell) {
#ifdef Q_OS_UNIX
    if (shell.processId() > 0)
        kill(-static_cast<pid_t>(shell.processId()), SIGKILL);
#endif
    shell.kill();
    shell.waitForFinished();
}

constexpr qint64 longest = 64 << 10;

Bytes readPasswordFile(const Target& target) {
    QFile file(target.passwordFile);
    QString problem =
        file.open(QIODevice::ReadOnly) ? QString() : Tr::tr("cannot be read (%1)").arg(file.errorString());
    const QStringList lines =
        problem.isEmpty() ? QTextStream(&file).read(longest).split(QRegularExpression("[\r\n]"), Qt::SkipEmptyParts)
                          : QStringList();
    if (problem.isEmpty() && lines.size() != 1)
        problem = lines.empty() ? Tr::tr("is empty") : Tr::tr("has more than one line");
    if (!problem.isEmpty())
        throw LinkFailure(target, LinkFailure::Step::Login,
                          Tr::tr("The password file %1 %2: it must hold only the password.")
                              .arg(printable(target.passwordFile.toStdString()), problem),
                          Failure::Kind::Login);
    return lines.front().toStdString();
}

} // namespace

Bytes fetchPassword(const Target& target, const std::stop_token& stop, double patience) {
    if (!target.passwordFile.isEmpty())
        return readPasswordFile(target);
    constexpr int notExecutable = 126;
    constexpr int notFound = 127;
    const auto failure = [&](const QString& what, Failure::Kind kind) {
        return LinkFailure(target, LinkFailure::Step::Login,
                           Tr::tr("The password command %1: run it yourself, and check that it prints only the "
                                  "password, with no question asked.")
                               .arg(what),
                           kind);
    };
    prepareThreadForSockets();
    QProcess shell;
    const auto ending = qScopeGuard([&] { endShell(shell); });
    startShell(shell, target.passwordCommand);
    // A token service can be away for a moment, so its failures are worth another try.
    if (!waitUntil([&] { return shell.state() == QProcess::NotRunning || shell.bytesAvailable() > longest; },
                   clockNow() + patience, stop))
        throw failure(Tr::tr("did not finish within %1").arg(durationText(patience)), Failure::Kind::Fault);
    if (shell.error() == QProcess::FailedToStart || shell.exitCode() == notExecutable || shell.exitCode() == notFound)
        throw failure(Tr::tr("cannot be started"), Failure::Kind::Login);
    if (shell.exitStatus() == QProcess::CrashExit)
        throw failure(Tr::tr("was ended by a signal"), Failure::Kind::Fault);
    if (shell.exitCode() != 0)
        throw failure(Tr::tr("failed with status %1").arg(shell.exitCode()), Failure::Kind::Fault);
    const bool endless = shell.bytesAvailable() > longest;
    Bytes password = shell.read(longest).toStdString();
    password.erase(password.find_last_not_of("\r\n") + 1);
    if (endless || password.contains('\n'))
        throw failure(Tr::tr("printed more than a password"), Failure::Kind::Login);
    if (password.empty())
        throw failure(Tr::tr("printed nothing"), Failure::Kind::Fault);
    return password;
}

} // namespace tidemark
