#include "app/cli/console.h"

#include "app/cli/exit_status.h"
#include "app/cli/terminal.h"
#include "core/base/tr.h"
#include "core/base/wait.h"

#include <QJsonDocument>

#include <iostream>

namespace tidemark {
namespace {

constexpr double progressInterval = 0.1;

} // namespace

Console::Console(bool json, bool plugin)
    : m_json(json), m_plugin(plugin), m_nextProgress(clockNow() + progressInterval) {
    m_interruptWatcher.start([this](const std::stop_token& done) {
        for (Mailbox<bool> nothing; !done.stop_requested(); nothing.await(0.05, done))
            if (terminal::wasInterrupted())
                m_stop.request_stop();
    });
    terminal::prepare();
}

bool Console::canAsk() {
    return terminal::isAttachedTo(stdin) && terminal::isAttachedTo(stderr);
}

bool Console::isHeard() {
    return std::cout.good();
}

void Console::print(const QString& text) {
    clearProgress();
    std::cout << text.toStdString() << '\n' << std::flush;
}

void Console::print(const QJsonObject& object) {
    print(QString::fromUtf8(QJsonDocument(object).toJson().trimmed()));
}

int Console::finish(int status) {
    if (isHeard())
        return status;
    tell(Tr::tr("The result could not be written to standard output."));
    return m_plugin ? exitUnknown : exitFailed;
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
    terminal::discardTypeAhead(); // what was typed before the question is no answer to it
    std::cerr << question.toStdString() << ' ';
    std::string line;
    if (!std::getline(std::cin, line))
        std::cerr << '\n';
    return terminal::wasInterrupted() ? std::string() : line;
}

bool Console::confirm(const QString& question) {
    const QString answer = QString::fromStdString(readAnswer(question + " [y/N]")).trimmed().toLower();
    return answer == "y" || answer == "yes";
}

std::string Console::askSecret(const QString& question) {
    terminal::setEcho(false);
    std::string secret = readAnswer(question);
    terminal::setEcho(true);
    std::cerr << '\n';
    if (terminal::wasInterrupted())
        throw Cancelled();
    return secret;
}

ProgressSink Console::progress() {
    return [this, onTerminal = terminal::isAttachedTo(stderr)](const Progress& progress) {
        if (!onTerminal && progress.step == Progress::Step::AwaitingFork && !std::exchange(m_toldOfFork, true))
            tell(Tr::tr("Waiting for a background save to end, because it hides reads."));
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
