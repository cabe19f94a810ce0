#include "core/base/format.h"
#include "core/base/wait.h"
#include "tests/bench/bench.h"
#include "tests/support/cli.h"

namespace tidemark::bench {

namespace {

constexpr int serverCount = 20;

/// Twenty servers, and one tidemark-cli watch --purge on them all.
struct Estate {
    explicit Estate(int keysEach, const QString& quiet) {
        QStringList arguments{"watch",       "--purge", "--layout",  "frag:{version}:{key}",
                              "--quiet-for", quiet,     "--metrics", QString::number(freePort())};
        for (auto& server : servers) {
            server.emplace(QStringList{"maxmemory 1gb"});
            load(to(*server), "frag:v1:page:", keysEach);
            arguments << server->address();
        }
        watch.emplace(arguments);
        waitFor([this] { return watch->output().count("connected") == serverCount; });
    }

    std::array<std::optional<TestServer>, serverCount> servers;
    std::optional<Cli> watch;
};

} // namespace

void unattended() {
    constexpr int span = 120;
    Estate estate(50'000, "2m");
    QTest::qWait(10'000);
    const qint64 id = estate.watch->processId();
    const double before = cpuSeconds(id);
    std::map<qint64, double> serversBefore;
    for (auto& server : estate.servers)
        serversBefore[server->processId()] = cpuSeconds(server->processId());
    QTest::qWait(span * 1000);
    double busiest = 0;
    for (const auto& [server, spent] : serversBefore)
        busiest = std::max(busiest, cpuSeconds(server) - spent);
    print("watching 20 servers of 50,000 keys for two minutes",
          QString("%1 of a core and %2 MB; the busiest server %3")
              .arg(percentText((cpuSeconds(id) - before) / span, 1))
              .arg(megabytes(id), 0, 'f', 0)
              .arg(percentText(busiest / span, 1)));
    estate.watch->stop();
}

void night() {
    constexpr int pages = 2000;
    Estate estate(pages, "3s");
    const QString process = QString("/proc/%1/").arg(estate.watch->processId());
    const double start = clockNow();
    for (int round = 2, due = 0; due <= 30; ++round) {
        // Each round restarts one server, and deploys to all.
        std::optional<TestServer>& unlucky = estate.servers.at(round % serverCount);
        const quint16 port = unlucky->port();
        unlucky.emplace(QStringList{"maxmemory 1gb"}, port);
        std::array<qint64, 3> least{1000, 1000, 1000}; // a walk has a thread and a connection for a moment
        for (int beat = 0; beat < 10; ++beat, QTest::qWait(3000)) {
            std::int64_t connections = 0;
            for (auto& server : estate.servers) {
                load(to(*server), "frag:v" + std::to_string(round) + ":page:", beat == 0 ? pages : pages / 10);
                connections += server->info().clients - 1;
            }
            const std::array<qint64, 3> now{QDir(process + "task").count() - 2,
                                            QDir(process + "fd", {}, {}, QDir::AllEntries | QDir::System).count() - 2,
                                            connections};
            std::ranges::transform(least, now, least.begin(), std::ranges::min);
        }
        if (clockNow() - start >= due * 60)
            print(QString("minute %1, after %2 purges")
                      .arg(std::exchange(due, due + 5))
                      .arg(estate.watch->output().count("  purge  ")),
                  QString("%1 MB; %2 threads; %3 descriptors; %4 connections")
                      .arg(megabytes(estate.watch->processId(), "RssAnon"), 0, 'f', 1)
                      .arg(least[0])
                      .arg(least[1])
                      .arg(least[2]));
    }
    estate.watch->stop();
}

} // namespace tidemark::bench
