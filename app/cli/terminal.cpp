#include "app/cli/terminal.h"

#include <atomic>
#include <csignal>
#include <tuple>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <termios.h>
#include <unistd.h>
#endif

namespace tidemark::terminal {
namespace {

std::atomic<bool> interrupted = false;

void noteInterrupt(int /*signal*/) {
    interrupted = true;
}

} // namespace

bool wasInterrupted() {
    return interrupted;
}

#ifdef _WIN32

static void setMode(DWORD stream, DWORD flag, bool on) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode))
        SetConsoleMode(GetStdHandle(stream), on ? mode | flag : mode & ~flag);
}

void prepare() {
    std::signal(SIGINT, noteInterrupt);
    SetConsoleOutputCP(CP_UTF8);
    setMode(STD_ERROR_HANDLE, ENABLE_VIRTUAL_TERMINAL_PROCESSING, true);
}

bool isAttachedTo(std::FILE* stream) {
    DWORD mode = 0; // _isatty is true for NUL too
    return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

void discardTypeAhead() {
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
}

void setEcho(bool on) {
    setMode(STD_INPUT_HANDLE, ENABLE_ECHO_INPUT, on);
}

#else

void prepare() {
    struct sigaction action{};
    action.sa_handler = noteInterrupt;
    action.sa_flags = SA_RESETHAND;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A terminal that closes may hang up twice, and under nohup it must not count at all.
    if (std::signal(SIGHUP, noteInterrupt) == SIG_IGN)
        std::ignore = std::signal(SIGHUP, SIG_IGN);
    std::ignore = std::signal(SIGPIPE, SIG_IGN); // so that a purge is logged even if nobody reads its output
}

bool isAttachedTo(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void discardTypeAhead() {
    tcflush(STDIN_FILENO, TCIFLUSH);
}

void setEcho(bool on) {
    termios mode{};
    tcgetattr(STDIN_FILENO, &mode);
    mode.c_lflag = on ? mode.c_lflag | ECHO : mode.c_lflag & ~ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

#endif

} // namespace tidemark::terminal
