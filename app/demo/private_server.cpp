#include "app/demo/private_server.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

#include <QDir>
#include <QStandardPaths>

namespace tidemark {
namespace {

QString serverProgram() {
    if (const QString chosen = qEnvironmentVariable("TIDEMARK_REDIS_SERVER").trimmed(); !chosen.isEmpty())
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
    if (QSysInfo::productType() == "windows")
        throw Failure(
            Tr::tr("The demo needs a Redis server, which does not run on Windows: use Tidemark in WSL for it."));
    const QString program = serverProgram();
    if (program.isEmpty())
        throw Failure(Tr::tr(
            "No Redis server program was found: install Redis or Valkey, or name one in TIDEMARK_REDIS_SERVER."));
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

    m_keeper.emplace(m_folder.path(), arguments);
}

Target PrivateServer::target() const {
    return {.socketPath = m_folder.filePath("redis.sock")};
}

} // namespace tidemark
