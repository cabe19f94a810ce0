#include "tests/bench/bench.h"

#include <arpa/inet.h>
#include <iostream>
#include <sys/socket.h>
#include <unistd.h>

#include <QEventLoop>
#include <QTimer>

namespace tidemark::bench {

void print(const QString& what, const QString& figures) {
    std::cout << ("  " + what.leftJustified(58) + ' ' + figures).toStdString() << '\n' << std::flush;
}

QString seconds(double value) {
    return value < 0.1 ? QString::number(value * 1000, 'g', 2) + " ms"
                       : QString::number(value, 'f', value < 10 ? 2 : 1) + " s";
}

QString times(double ratio) {
    return QString::number(ratio, 'f', ratio < 3 ? 2 : 1) + "×";
}

double timeOf(const std::function<void()>& work) {
    const double start = clockNow();
    work();
    return clockNow() - start;
}

double medianOf(int runs, const std::function<double()>& measure) {
    std::vector<double> results(runs);
    std::ranges::generate(results, measure);
    std::ranges::sort(results);
    return results[runs / 2];
}

double timeCli(const QStringList& arguments) {
    return timeOf([&] {
        if (const CliResult result = cli(arguments); result.status != 0 || result["removed_keys"] == 0)
            throw std::runtime_error((arguments.join(' ') + ": " + result.err + result.out).toStdString());
    });
}

Bystander::Bystander(quint16 port)
    : m_thread([this, port](const std::stop_token& stop) {
          // A blocking socket, so that only the server's delay is measured.
          const int link = socket(AF_INET, SOCK_STREAM, 0);
          sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
          std::array<char, 16> reply{};
          for (bool up = connect(link, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
               up && !stop.stop_requested(); QTest::qSleep(1))
              m_latencies.push_back(
                  timeOf([&] { up = write(link, "PING\r\n", 6) > 0 && read(link, reply.data(), reply.size()) > 0; }));
          close(link);
      }) {}

double Bystander::p99() {
    m_thread.request_stop();
    m_thread.join();
    std::ranges::sort(m_latencies);
    return m_latencies.at(m_latencies.size() * 99 / 100);
}

double cpuSeconds(qint64 process) {
    const QByteArrayList fields = readFile(QString("/proc/%1/stat").arg(process)).split(')').last().split(' ');
    return (fields.value(12).toDouble() + fields.value(13).toDouble()) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double megabytes(qint64 process, const QString& field) {
    return QString(readFile(QString("/proc/%1/status").arg(process)))
               .section(field + ':', 1)
               .section("kB", 0, 0)
               .toDouble() /
           1024;
}

WindowProcess::WindowProcess(const QStringList& arguments) : m_start(clockNow()) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_LOGGING_RULES", "tidemark.debug=true");
    m_process.setProcessEnvironment(environment);
    m_process.start(TIDEMARK_BIN "/tidemark", arguments);
}

WindowProcess::~WindowProcess() {
    m_process.kill();
    m_process.waitForFinished();
}

double WindowProcess::secondsUntilPainted(const QByteArray& what) {
    for (; !readFile(m_home.path() + "/tidemark/tidemark.log").contains("painted " + what); QTest::qSleep(2))
        if (clockNow() - m_start > 60)
            throw std::runtime_error("the window did not paint");
    return clockNow() - m_start;
}

double peakOfCli(const QStringList& arguments, double& time) {
    double peak = 0;
    time = timeOf([&] {
        Cli program(arguments);
        const std::jthread gauge([&, id = program.processId()](const std::stop_token& stop) {
            for (; !stop.stop_requested(); QTest::qSleep(20))
                peak = std::max(peak, megabytes(id));
        });
        if (program.finish().status != 0)
            throw std::runtime_error("tidemark-cli failed");
    });
    return peak;
}

double longestStall(const std::function<bool()>& over) {
    double longest = 0;
    QEventLoop loop;
    QTimer pulse;
    pulse.callOnTimeout([&, last = clockNow()]() mutable {
        longest = std::max(longest, clockNow() - std::exchange(last, clockNow()));
        if (over())
            loop.quit();
    });
    pulse.start(1);
    loop.exec();
    return longest;
}

} // namespace tidemark::bench
