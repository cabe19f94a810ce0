#include "app/cli/console.h"

#include "app/cli/exit_status.h"
#include "core/job/failure.h"
#include "core/job/mailbox.h"
#include "core/job/wait.h"

#include <QJsonDocument>

#include <atomic>
#include <csignal>
#include <iostream>
#include <termios.h>
#include <unistd.h>

namespace tidemark {
namespace {

constexpr double progressInterval = 0.1;

std::atomic<bool> interrupted = false;

void catchInterrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESETHAND; // a second Ctrl-C ends the program at once
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

} // namespace

Console::Console(bool json, bool plugin)
    : m_json(json), m_plugin(plugin), m_nextProgress(clockNow() + progressInterval),
      m_interruptWatcher([this](const std::stop_token& done) {
          for (Mailbox<bool> nothing; !done.stop_requested(); nothing.await(0.02, done))
              if (interrupted)
                  m_stop.request_stop();
      }) {
    catchInterrupts();
}

bool Console::canAsk() {
    return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
}

void Console::print(const QString& text) {
    clearProgress();
    std::cout << text.toStdString() << '\n' << std::flush;
}

void Console::print(const QJsonObject& object) {
    print(QString::fromUtf8(QJsonDocument(object).toJson().trimmed()));
}

void Console::tell(const QString& text) {
    clearProgress();
    std::cerr << text.toStdString() << '\n';
}

int Console::fail(const QString& sentence, int status) {
    tell(sentence);
    if (m_json)
        print(QJsonObject{{"complete", false}, {"error", sentence}});
    else if (m_plugin)
        print("TIDEMARK UNKNOWN: " + sentence);
    return m_plugin ? exitUnknown : status;
}

std::string Console::readAnswer(const QString& question) {
    clearProgress();
    tcflush(STDIN_FILENO, TCIFLUSH); // what was typed before the question is no answer to it
    std::cerr << question.toStdString() << ' ';
    std::string line;
    if (!std::getline(std::cin, line))
        std::cerr << '\n';
    return interrupted ? std::string() : line;
}

bool Console::confirm(const QString& question) {
    const QString answer = QString::fromStdString(readAnswer(question + " [y/N]")).trimmed().toLower();
    return answer == "y" || answer == "yes";
}

std::string Console::askSecret(const QString& question) {
    termios usual{};
    tcgetattr(STDIN_FILENO, &usual);
    termios hidden = usual;
    hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    std::string secret = readAnswer(question);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    if (interrupted)
        throw Cancelled();
    return secret;
}

ProgressSink Console::progress() {
    return [this, onTerminal = isatty(STDERR_FILENO) != 0](const Progress& progress) {
        if (!onTerminal || clockNow() < m_nextProgress)
            return;
        m_nextProgress = clockNow() + progressInterval;
        m_progressShown = true;
        std::cerr << '\r' + progressText(progress).toStdString() + "\x1b[K";
    };
}

void Console::clearProgress() {
    if (std::exchange(m_progressShown, false))
        std::cerr << "\r\x1b[K";
}

} // namespace tidemark
