#include "tests/bench/bench.h"
#include "tests/gui/desk.h"

namespace tidemark::bench {
namespace {

/// The longest time in which the window's thread could not have answered a click.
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

double refreshTime(Desk& desk) {
    return medianOf(21, [&] {
        return timeOf([&] {
            desk.window.refresh();
            QCoreApplication::processEvents();
        });
    });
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
          QString("%1 MB").arg(peakMegabytes(QCoreApplication::applicationPid()), 0, 'f', 0));
}

} // namespace tidemark::bench
