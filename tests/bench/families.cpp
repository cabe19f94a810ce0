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
    for (const int count : {1, 10'000}) {
        TestServer server({"maxmemory 8gb"});
        loadGenerations(server, count, "v1", 3600);
        loadGenerations(server, count, "v2", 0);
        const auto run = [&](const QStringList& arguments, int runs = 1) {
            double peak = 0;
            const double time = medianOf(runs, [&] {
                double once = 0;
                peak = std::max(peak, peakOfCli(arguments, once));
                return once;
            });
            print(QString("%1, a million keys, families: %2").arg(arguments.front()).arg(count),
                  QString("%1; %2 MB").arg(seconds(time)).arg(peak, 0, 'f', 0));
        };
        run({"status", server.address(), "--layout", scopedLayout}, 5);
        {
            Desk desk;
            desk.connectTo(server.target(), withLayout(scopedLayout));
            print(QString("the window's longest stall, families: %1").arg(count),
                  seconds(longestStall([end = clockNow() + 6] { return clockNow() > end; })));
            desk.snap(QString("families-%1").arg(count));
        }
        run({"purge", server.address(), "--layout", scopedLayout, "--yes"});
        if (server.info().database(0).keys > allKeys / 2 + 1)
            throw std::runtime_error("the purge left dead keys");
    }
}

} // namespace tidemark::bench
