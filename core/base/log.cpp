#include "core/base/log.h"

#include <QDir>
#include <QStandardPaths>
#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include <iostream>

namespace tidemark {

Q_LOGGING_CATEGORY(logTidemark, "tidemark", QtInfoMsg)

namespace {

constexpr std::size_t fileBytes = 1 << 20;
constexpr std::size_t oldFiles = 3;

// Never destroyed, because Qt may log while static objects are being torn down.
spdlog::logger* logger = nullptr;

spdlog::level::level_enum levelOf(QtMsgType type) {
    switch (type) {
    case QtDebugMsg:
        return spdlog::level::debug;
    case QtInfoMsg:
        return spdlog::level::info;
    case QtWarningMsg:
        return spdlog::level::warn;
    default:
        return spdlog::level::err;
    }
}

void handOver(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type == QtFatalMsg)
        std::cerr << message.toStdString() << '\n';
    if (logger != nullptr)
        logger->log(levelOf(type), "{}: {}", context.category != nullptr ? context.category : "qt",
                    message.toStdString());
}

QString logFolder() {
#ifdef Q_OS_MACOS
    return QDir::homePath() + "/Library/Logs/Tidemark";
#elifdef Q_OS_WIN
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tidemark/logs";
#else
    const QString state = qEnvironmentVariable("XDG_STATE_HOME");
    return (state.isEmpty() ? QDir::homePath() + "/.local/state" : state) + "/tidemark";
#endif
}

} // namespace

void startLogging(const QString& program) {
    try {
        const std::string path = QFile::encodeName(logFolder() + '/' + program + ".log").toStdString();
        logger = new spdlog::logger(program.toStdString(),
                                    std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path, fileBytes, oldFiles));
        logger->set_level(spdlog::level::debug);
        logger->flush_on(spdlog::level::debug);
        logger->set_error_handler([](const std::string&) {});
    } catch (const spdlog::spdlog_ex&) {
        logger = nullptr;
    }
    qInstallMessageHandler(handOver);
}

} // namespace tidemark
