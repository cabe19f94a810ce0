#pragma once

#include "core/base/job.h"
#include "core/base/progress.h"

#include <QJsonObject>

namespace tidemark {

/// The terminal: results on standard output, and progress, questions and errors on standard error. Turns Ctrl-C and
/// SIGTERM into a stop request. There is one, on the main thread.
class Console {
public:
    /// A monitoring plugin reports every failure as UNKNOWN, on standard output.
    Console(bool json, bool plugin);
    ~Console() { clearProgress(); }
    Q_DISABLE_COPY_MOVE(Console)

    [[nodiscard]] bool wantsJson() const { return m_json; }
    [[nodiscard]] std::stop_token stop() const { return m_stop.get_token(); }
    [[nodiscard]] static bool canAsk();
    /// False once standard output cannot be written.
    [[nodiscard]] static bool isHeard();

    void print(const QString& text);
    void print(const QJsonObject& object);
    void tell(const QString& text);
    /// Tells the error, also as the JSON result if one is expected, and returns `status`.
    int fail(const QString& sentence, int status);
    /// Returns `status`, unless the result did not get out.
    int finish(int status);
    bool confirm(const QString& question);
    /// Does not echo what is typed.
    std::string askSecret(const QString& question);
    /// Draws a line of progress, on a terminal only.
    ProgressSink progress();

private:
    void clearProgress();
    std::string readAnswer(const QString& question);

    bool m_json;
    bool m_plugin;
    bool m_progressShown = false;
    bool m_toldOfFork = false;
    double m_nextProgress;
    std::stop_source m_stop;
    Job<> m_interruptWatcher;
};

} // namespace tidemark
