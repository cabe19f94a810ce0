#pragma once

#include "core/base/bytes.h"

#include <QDir>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

/// Like QVERIFY(text.contains(part)), but shows the text.
#define QCONTAINS(text, part)                                                                                          \
    do {                                                                                                               \
        const QString whole = QString() + (text);                                                                      \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                             \
    } while (false)

namespace tidemark {

#define QTRY_CONTAINS(text, part) QTRY_VERIFY2_WITH_TIMEOUT((text).contains(part), qPrintable(text), patienceMillis)

/// Points this process and its children at empty folders for settings, history and logs.
class ScratchHome {
public:
    ScratchHome() {
        pointAt(m_folder.path().toUtf8());
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + m_folder.filePath("no-bus").toUtf8()); // so no keychain
        for (const char* variable : {"REDISCLI_AUTH", "REDIS_URL", "TIDEMARK_SENTINEL_AUTH", "TIDEMARK_WEBHOOK"})
            qunsetenv(variable);
        if (!QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).contains(QDir(path()).dirName()))
            qFatal("This system's settings cannot be redirected, and the tests would write over the real ones.");
    }

    static void pointAt(const QByteArray& folder) {
        // macOS goes by the last, and not by HOME.
        for (const char* variable :
             {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "CFFIXED_USER_HOME"})
            qputenv(variable, folder);
    }

    [[nodiscard]] QString path() const { return m_folder.path(); }
    /// Every file's bytes, to search for what must not be stored.
    [[nodiscard]] QByteArray everything() const;

private:
    QTemporaryDir m_folder;
};

QByteArray readFile(const QString& path);
void writeFile(const QString& path, const QByteArray& bytes);

/// A program that scripts/test unpacks, unless the system has it.
QString toolPath(const QString& name);

/// Returns what it printed, and throws if it fails.
QString runProgram(const QString& program, const QStringList& arguments);

/// For setting a scene: throws if the condition does not come true within half a minute.
void waitFor(const std::function<bool()>& condition);

constexpr int patienceMillis = 30'000;

} // namespace tidemark
