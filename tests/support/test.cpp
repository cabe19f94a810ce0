#include "tests/support/test.h"

#include <QDirIterator>
#include <QProcess>
#include <QStandardPaths>

namespace tidemark {

QByteArray ScratchHome::everything() const {
    QByteArray all;
    for (QDirIterator files(path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();)
        all += readFile(files.next());
    return all;
}

QByteArray readFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void writeFile(const QString& path, const QByteArray& bytes) {
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw std::runtime_error("a test file could not be written");
}

QString toolPath(const QString& name) {
    const QString unpacked = TIDEMARK_TESTS_DIR "/../build/tools";
    return QStandardPaths::findExecutable(name,
                                          QStringList{unpacked + "/usr/sbin", unpacked + "/usr/bin", "/usr/sbin"} +
                                              qEnvironmentVariable("PATH").split(':'));
}

QString runProgram(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished() || process.exitCode() != 0)
        throw std::runtime_error((program + ": " + process.readAllStandardError()).toStdString());
    return process.readAllStandardOutput();
}

void waitFor(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, patienceMillis))
        throw std::runtime_error("the scene was not set in time");
}

} // namespace tidemark
