#include "tests/bench/bench.h"
#include "tests/gui/desk.h"
#include "tests/support/databases.h"

namespace tidemark::bench {
namespace {

constexpr int allKeys = 1'000'000;
constexpr auto scopedLayout = "app:{scope}:{version}:{key}";

/// Half of the keys, in one generation of each family.
void loadGenerations(TestServer& server, int families, const Bytes& version, int idle) {
    constexpr int batch = 5000;
    server.put("sample", 0, Bytes(100, 'x'));
    const Bytes value(server.run({"DUMP", "sample"}).text());
    for (int start = 0; start < allKeys / 2; start += batch) {
        Commands commands;
        for (int i = start; i < start + batch; ++i)
            commands.add(
                {"RESTORE",
                 "app:t" + std::to_string(i % families) + ':' + version + ":page:" + std::to_string(i / families),
                 "86400000", value, "IDLETIME", std::to_string(idle)});
        server.connection().call(commands);
    }
}

} // namespace

void families() {
    struct Case {
        int families = 0;
        TestServer server{{"maxmemory 8gb"}};
        std::vector<double> times;
        double peak = 0;
    };
    std::array<Case, 2> cases{{{.families = 1}, {.families = 10'000}}};
    for (Case& each : cases) {
        loadGenerations(each.server, each.families, "v1", 3600);
        loadGenerations(each.server, each.families, "v2", 0);
    }
    // By turns, because the machine's speed drifts.
    const auto run = [&](const QString& verb, const QStringList& options, int runs) {
        for (int turn = 0; turn < runs; ++turn)
            for (Case& each : cases)
                each.peak = std::max(
                    each.peak, peakOfCli(QStringList{verb, each.server.address(), "--layout", scopedLayout} + options,
                                         each.times.emplace_back()));
        for (Case& each : cases) {
            std::ranges::sort(each.times);
            print(QString("%1, a million keys, families: %2").arg(verb).arg(each.families),
                  QString("%1; %2 MB")
                      .arg(seconds(std::exchange(each.times, {})[runs / 2]))
                      .arg(std::exchange(each.peak, 0), 0, 'f', 0));
        }
    };
    run("status", {}, 9);
    for (const Case& each : cases) {
        Desk desk;
        desk.connectTo(each.server.target(), withLayout(scopedLayout));
        print(QString("the window's longest stall, families: %1").arg(each.families),
              seconds(longestStall([end = clockNow() + 6] { return clockNow() > end; })));
        desk.snap(QString("families-%1").arg(each.families));
    }
    run("purge", {"--yes"}, 1);
    for (Case& each : cases)
        if (each.server.info().database(0).keys > allKeys / 2 + 1)
            throw std::runtime_error("the purge left dead keys");
}

} // namespace tidemark::bench
