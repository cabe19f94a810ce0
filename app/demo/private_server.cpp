#include "app/demo/private_server.h"

#include "core/job/failure.h"
#include "core/text/tr.h"

#include <QDir>
#include <QStandardPaths>

#include <unistd.h>

namespace tidemark {
namespace {

// Only this program holds the other end of the shell's standard input, so `read` returns when it ends, even by SIGKILL.
constexpr auto keeperScript = R"(trap '' INT TERM HUP
./redis-server ./redis.conf "$@" </dev/null >/dev/null 2>&1 &
read -r _
kill -9 $! 2>/dev/null
wait
cd / && rm -rf "$0")";

QString serverProgram() {
    if (const QString chosen = qEnvironmentVariable("TIDEMARK_REDIS_SERVER"); !chosen.isEmpty())
        return QStandardPaths::findExecutable(chosen);
    // Debian's redis-tools has the server under the last name, and it is the server when called by the first.
    for (const char* name : {"redis-server", "valkey-server", "redis-check-rdb"})
        if (QString path = QStandardPaths::findExecutable(name); !path.isEmpty())
            return path;
    return {};
}

} // namespace

PrivateServer::PrivateServer(const QStringList& settings, const QStringList& arguments)
    : m_folder(QDir::tempPath() + "/tidemark-XXXXXX") {
    constexpr qsizetype longestSocketPath = 100;
    const QString program = serverProgram();
    if (program.isEmpty())
        throw Failure(Tr::tr(
            "No Redis server program was found: install redis-tools or valkey, or name one in TIDEMARK_REDIS_SERVER."));
    const QStringList lines = QStringList{"port 0", "unixsocket \"" + target().socketPath + '"', "unixsocketperm 700",
                                          "save \"\"", "logfile redis.log"} +
                              settings;
    QFile config(m_folder.filePath("redis.conf"));
    if (!m_folder.isValid() || target().socketPath.toUtf8().size() > longestSocketPath ||
        !QFile::link(program, m_folder.filePath("redis-server")) || !config.open(QIODevice::WriteOnly) ||
        config.write(lines.join('\n').toUtf8() + '\n') < 0 || !config.flush())
        throw Failure(
            Tr::tr("A private server cannot be set up in %1: set TMPDIR to a writable folder with a short path.")
                .arg(QDir::tempPath()));
    m_keeper.setChildProcessModifier([] { setsid(); }); // so that it can clean up after a whole process group is killed
    m_keeper.setWorkingDirectory(m_folder.path());
    m_keeper.start("/bin/sh", QStringList{"-c", keeperScript, m_folder.path()} + arguments);
    if (!m_keeper.waitForStarted())
        throw Failure(Tr::tr("A private server cannot be started: %1.").arg(m_keeper.errorString()));
}

PrivateServer::~PrivateServer() {
    m_keeper.closeWriteChannel();
    m_keeper.waitForFinished();
}

Target PrivateServer::target() const {
    return {.socketPath = m_folder.filePath("redis.sock")};
}

} // namespace tidemark
