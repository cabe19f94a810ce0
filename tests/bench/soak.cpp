#include "tests/bench/bench.h"
#include "tests/gui/desk.h"

#include <QDir>

namespace tidemark::bench {
namespace {

/// The server's clients, less the one that asks.
int clientsOf(const QString& socket) {
    Connection connection({.socketPath = socket}, {});
    return printable(connection.ask({"INFO", "clients"}).text())
               .section("connected_clients:", 1)
               .section('\\', 0, 0)
               .toInt() -
           1;
}

/// A deploy, sometimes a rollback, a look at every page, and a purge.
void presentOnce(Desk& desk, int round) {
    const auto awaitDead = [&] { waitFor([&] { return desk.shows("purge"); }); };
    desk.click("deploy");
    for (const char* page : {"Keyspace", "Sizing", "TTL and eviction", "Findings", "Purges", "Overview"}) {
        desk.openTab(page);
        QTest::qWait(2500);
    }
    awaitDead();
    if (round % 5 == 4) {
        desk.click("rollBack");
        QTest::qWait(10'000);
        awaitDead();
    }
    desk.click("editLayout");
    desk.click("confirm");
    desk.click("purge");
    waitFor([&] { return desk.verdict().startsWith("Removed"); });
    waitFor([&] { return !desk.controller.dashboard()->report; });
}

} // namespace

void soak() {
    constexpr double minute = 60;
    Desk desk;
    desk.click("startDemo");
    desk.click("noeviction"); // takes over, so that the site does not deploy by itself
    QTest::qWait(8000);
    const double start = clockNow();
    for (int round = 0, due = 0; due <= 30; ++round) {
        presentOnce(desk, round);
        if (clockNow() - start < due * minute)
            continue;
        // A walk has a thread and a connection for a moment, so the least of a few readings is the standing number.
        std::array<qsizetype, 3> least{1000, 1000, 1000};
        for (int reading = 0; reading < 5; ++reading, QTest::qWait(100)) {
            const std::array<qsizetype, 3> now{QDir("/proc/self/task").count() - 2,
                                               QDir("/proc/self/fd", {}, {}, QDir::AllEntries | QDir::System).count() -
                                                   2,
                                               clientsOf(desk.controller.dashboard()->picture()->server.info.address)};
            std::ranges::transform(least, now, least.begin(), std::ranges::min);
        }
        print(QString("minute %1, after %2 purges").arg(std::exchange(due, due + 5)).arg(round + 1),
              QString("%1 MB; %2 threads; %3 descriptors; %4 connections")
                  .arg(megabytes(QCoreApplication::applicationPid(), "RssAnon"), 0, 'f', 1)
                  .arg(least[0])
                  .arg(least[1])
                  .arg(least[2]));
    }
}

} // namespace tidemark::bench
