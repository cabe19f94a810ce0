#include "app/demo/keeper.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

#include <QFile>

#include <array>

#ifdef Q_OS_UNIX
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef Q_OS_MACOS
extern char** environ;
#endif

namespace tidemark {

#ifdef Q_OS_UNIX

// Only this program holds the other end of the shell's standard input, so `read` returns when it ends, even by SIGKILL.
constexpr auto keeperScript = R"(cd "$0" || exit
./redis-server ./redis.conf "$@" </dev/null >/dev/null 2>&1 &
read -r _
kill -9 $! 2>/dev/null
wait
cd / && rm -rf "$0")";

Keeper::Keeper(const QString& folder, const QStringList& arguments) {
    // Not QProcess, whose way of forking ThreadSanitizer cannot follow. The keeper gets a session of its own, so that
    // it can clean up after a whole process group is killed.
    QByteArrayList words{"sh", "-c", keeperScript, QFile::encodeName(folder)};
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
    const int problem =
        piped ? posix_spawn(&m_process, "/bin/sh", &actions, &attributes, argv.data(), environ) : EMFILE;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    m_lifeline = ends[1];
    if (problem != 0) {
        close(m_lifeline);
        throw Failure(Tr::tr("A private server cannot be started: %1.").arg(qt_error_string(problem)));
    }
}

Keeper::~Keeper() {
    close(m_lifeline);
    while (waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) {
    }
}

#else

Keeper::Keeper(const QString& /*folder*/, const QStringList& /*arguments*/) {
    throw Failure(Tr::tr("A private server cannot be started on this system."));
}

Keeper::~Keeper() = default;

#endif

} // namespace tidemark
