#include "app/demo/private_server.h"

#include "core/job/failure.h"
#include "core/text/tr.h"

#include <QDir>
#include <QStandardPaths>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tidemark {
namespace {

// Only this program holds the other end of the shell's standard input, so `read` returns when it ends, even by SIGKILL.
constexpr auto keeperScript = R"(cd "$0" || exit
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

    // Not QProcess, whose way of forking ThreadSanitizer cannot follow. The keeper gets a session of its own, so that
    // it can clean up after a whole process group is killed.
    QByteArrayList words{"sh", "-c", keeperScript, QFile::encodeName(m_folder.path())};
    std::ranges::transform(arguments, std::back_inserter(words), [](const QString& word) { return word.toUtf8(); });
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](QByteArray& word) { return word.data(); });
    std::array<int, 2> ends{-1, -1};
    const bool piped = pipe(ends.data()) == 0;
    for (const int end : ends)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int problem = piped ? posix_spawn(&m_keeper, "/bin/sh", &actions, &attributes, argv.data(), environ) : EMFILE;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    m_lifeline = ends[1];
    if (problem != 0) {
        close(m_lifeline);
        throw Failure(Tr::tr("A private server cannot be started: %1.").arg(qt_error_string(problem)));
    }
}

PrivateServer::~PrivateServer() {
    close(m_lifeline);
    while (waitpid(m_keeper, nullptr, 0) < 0 && errno == EINTR) {
    }
}

Target PrivateServer::target() const {
    return {.socketPath = m_folder.filePath("redis.sock")};
}

} // namespace tidemark
