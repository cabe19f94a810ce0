#include "core/history/archive.h"
#include "tests/bench/bench.h"
#include "tests/gui/desk.h"

namespace tidemark::bench {
namespace {

double refreshTime(Desk& desk) {
    return medianOf(21, [&] {
        return timeOf([&] {
            desk.window.refresh();
            QCoreApplication::processEvents();
        });
    });
}

/// Sixteen generations with long names and unsteady rates, thinned as it would have been.
void storeAMonth(const QString& path) {
    constexpr int day = 86400;
    for (int daysAgo = 30; daysAgo > 0; --daysAgo) {
        Archive more;
        const int step = daysAgo > 1 ? 60 : 4;
        for (int second = 0; second < day; second += step) {
            const Rates rates{.hits = 9, .misses = second * 7 % 131, .evicted = second * 11 % 113};
            ArchivedPoint& point = more.points.emplace_back(ArchivedPoint{
                {.unixTime = unixNow() - daysAgo * day + second, .used = 1e9 + second % 97 * 1e6, .rates = rates}});
            for (int generation = 0; generation < 16; ++generation)
                point.generations.emplace_back(Bytes(36, 'f') + std::to_string(1000 + daysAgo + generation), 5e7);
            if (more.points.size() == 720 && !(appendToArchive(path, {}, more) &&
                                               thinArchive(path, std::exchange(more, {}).points.back().point.unixTime)))
                throw std::runtime_error("the history could not be stored");
        }
    }
}

} // namespace

void window() {
    print("the first frame", seconds(medianOf(5, [] { return WindowProcess({}).secondsUntilPainted("the frame"); })));
    TestServer server({"maxmemory 8gb"});
    load(
        to(server), 500'000,
        [](int i) { return "frag:v" + std::to_string(100 + i % 500) + ":page:" + std::to_string(i); }, 400);
    Desk desk;
    desk.connectTo(server.target());
    print("longest stall, 500 generations", seconds(longestStall([end = clockNow() + 4] { return clockNow() > end; })));
    // A full chart, which would otherwise take five minutes to collect.
    Dashboard busy = *desk.controller.dashboard();
    for (int second = 1; second <= 1800; ++second)
        busy.timeline.add(*busy.picture(), busy.snapshot.unixTime += 1);
    desk.window.attach(&busy);
    print("a refresh with its repaint, 500 generations", seconds(refreshTime(desk)));
    const QString path = historyPath({.name = "month"});
    storeAMonth(path);
    busy.timeline = {};
    const double loading = timeOf([&] { busy.timeline.restore(readArchive(path, {}).value()); });
    busy.snapshot.unixTime = unixNow();
    desk.click("Show up to 30 d");
    print("30 days of history", QString("%1 MB; read in %2; drawn in %3")
                                    .arg(QFileInfo(path).size() >> 20)
                                    .arg(seconds(loading), seconds(refreshTime(desk))));
    desk.controller.leave();

    server.run({"FLUSHALL"});
    loadReference(to(server), 10'000'000, 40);
    desk.controller.connectTo({server.target()});
    emit desk.window.requests().editRules([](Rules& rules) { rules = {.accepted = true, .quietSeconds = 1}; });
    const Traffic traffic(server.target(), "frag:v3:page:", 500);
    waitFor([&] { return desk.controller.dashboard()->picture() != nullptr; });
    emit desk.window.requests().purge({});
    const double stall = longestStall([&] { return !desk.controller.dashboard()->purging; });
    print("longest stall while purging at 10 million keys",
          seconds(stall) + "; " + desk.controller.dashboard()->report.value().title());
    print("peak memory of this process, window included",
          QString("%1 MB").arg(megabytes(QCoreApplication::applicationPid()), 0, 'f', 0));
}

} // namespace tidemark::bench
