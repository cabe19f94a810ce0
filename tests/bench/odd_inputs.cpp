#include "tests/bench/bench.h"

#include <ranges>

namespace tidemark::bench {
namespace {

/// Every command and the window, on a server where v3 is current.
void timeEverything(const QString& what, const std::function<void(TestServer&)>& fill, double roundTrip = 0) {
    TestServer server;
    fill(server);
    const std::vector<Bytes> names = server.keys("frag:");
    QTest::qSleep(3200);
    // The successor holds some of the same names.
    for (const Bytes& key : names | std::views::take(1000))
        server.run({"SET", "frag:v3" + key.substr(key.find(':', 5)), "x"});
    const Relay distant(server.port(), {.roundTrip = roundTrip});
    const QString address = roundTrip > 0 ? distant.address() : server.address();
    QStringList figures{"window " + seconds(WindowProcess({address}).secondsUntilPainted("figures"))};
    Bystander bystander(server.port());
    figures << "quick " + seconds(timeCli({"status", address, "--quick"}));
    for (const char* command : {"status", "layouts", "size"})
        figures << command + (' ' + seconds(timeCli({command, address})));
    figures << "purge " + seconds(timeCli(purgeOf(address)));
    print(what, figures.join(", ") + "; p99 " + seconds(bystander.p99()));
}

Bytes lettersOf(int number) {
    Bytes letters;
    for (; number > 0; number /= 26)
        letters += static_cast<char>('a' + number % 26);
    return letters;
}

} // namespace

void oddInputs() {
    timeEverything("1,000 keys", [](TestServer& server) { load(to(server), "frag:v1:", 1000); });
    timeEverything("100,000 keys with 2 KB names",
                   [](TestServer& server) { load(to(server), "frag:v1:" + Bytes(2000, 'k'), 100'000); });
    timeEverything("10,000 values of 100 KB",
                   [](TestServer& server) { load(to(server), "frag:v1:", 10'000, 100'000); });
    timeEverything("2 million prefixes", [](TestServer& server) {
        load(to(server), 2'000'000, [](int i) { return lettersOf(i) + ":x"; }, 20);
        load(to(server), "frag:v1:", 1000);
    });
    timeEverything("1,000 generations of 500 keys", [](TestServer& server) {
        load(
            to(server), 499'500,
            [](int i) { return "frag:v" + std::to_string(100 + i % 999) + ':' + std::to_string(i / 999); }, 400);
    });
    timeEverything("a set of 3 million members", [](TestServer& server) {
        server.run({"EVAL", "for i = 1, 3000000 do redis.call('SADD', KEYS[1], 'm' .. i) end", "1", "frag:v1:giant"});
        server.run({"EXPIRE", "frag:v1:giant", "86400"});
    });
    timeEverything("300,000 keys at 150 ms", [](TestServer& server) { load(to(server), "frag:v1:", 300'000); }, 0.15);
}

} // namespace tidemark::bench
