#include "core/base/wait.h"
#include "tests/bench/bench.h"
#include "tests/gui/desk.h"
#include "tests/support/relay.h"

namespace tidemark::bench {

void refuseWrites(TestServer& server) {
    server.run({"CONFIG", "SET", "maxmemory", std::to_string(server.info().usedMemory.value() - (256 << 10))});
}

Relief clickWhenChecked(TestServer& server, const Target& through) {
    refuseWrites(server);
    const Traffic traffic(server.target(), "frag:v3:page:", 500);
    Desk desk;
    desk.controller.connectTo({through});
    emit desk.window.requests().editRules([](Rules& rules) { rules = {.accepted = true, .quietSeconds = 1}; });
    const Dashboard& dashboard = *desk.controller.dashboard();
    if (!QTest::qWaitFor([&] { return dashboard.isCheckedAhead && !dashboard.stocktaking; }, 400'000))
        throw std::runtime_error("the check was not made ahead");
    auto* button = desk.find<QPushButton>("purge");
    const double start = clockNow();
    button->click();
    Relief relief;
    while (server.connection().ask({"SET", "canary", "x"}).isError())
        QTest::qWait(2);
    relief.accepted = clockNow() - start;
    while (!dashboard.report)
        QTest::qWait(10);
    relief.done = clockNow() - start;
    server.run({"DEL", "canary"});
    server.run({"CONFIG", "SET", "maxmemory", "0"});
    if (server.info().database(0).keys * 2 > dashboard.report->removedKeys())
        throw std::runtime_error("the purge left dead keys");
    return relief;
}

void scale() {
    constexpr int keys = 10'000'000;
    TestServer small;
    loadReference(to(small), keys / 10, 40);
    const double base = medianOf(3, [&] { return timeCli({"status", small.address()}); });
    TestServer large;
    loadReference(to(large), keys, 40);
    for (const char* when : {"just after it grew", "again"}) {
        double time = 0;
        const double peak = peakOfCli({"status", large.address()}, time);
        print(QString("status at 10 million keys, ") + when,
              QString("%1, %2 a million's; %3 MB").arg(seconds(time), times(time / base)).arg(peak, 0, 'f', 0));
    }
    const Relay distant(large.port(), {.roundTrip = vpn});
    for (const bool isFar : {false, true}) {
        if (isFar)
            loadDead(to(large), keys, 40);
        const Relief run = clickWhenChecked(large, isFar ? distant.target() : large.target());
        print(isFar ? "10 million keys checked ahead, 30 ms" : "10 million keys checked ahead, loopback",
              QString("writes accepted after %1; done after %2").arg(seconds(run.accepted), seconds(run.done)));
    }
}

} // namespace tidemark::bench
