#include "tests/bench/bench.h"

#include <random>

namespace tidemark::bench {

void load(const Route& route, int count, const std::function<Bytes(int)>& name, double meanBytes, double sigma) {
    constexpr int batch = 1000;
    constexpr double largest = 4 << 20;
    static const Bytes filler(static_cast<std::size_t>(largest), 'x');
    std::mt19937 random(count);
    std::lognormal_distribution<double> size(std::log(meanBytes) - sigma * sigma / 2, sigma);
    for (int first = 0; first < count; first += batch) {
        std::map<TestServer*, Commands> writes;
        for (int i = first; i < std::min(count, first + batch); ++i) {
            const Bytes key = name(i);
            writes[&route(key)].add(
                {"SET", key, BytesView(filler).substr(0, static_cast<std::size_t>(std::min(size(random), largest))),
                 "EX", "604800"});
        }
        for (const auto& [server, commands] : writes)
            server->connection().call(commands);
    }
}

void load(const Route& route, const Bytes& prefix, int count, double meanBytes) {
    load(route, count, [&](int i) { return prefix + std::to_string(i); }, meanBytes);
}

Route to(TestServer& server) {
    return [&server](BytesView) -> TestServer& { return server; };
}

void loadReference(const Route& route, int keys, double meanBytes) {
    load(route, "frag:v3:page:", keys / 5, meanBytes);
    load(route, "user:", keys / 10, meanBytes);
    loadDead(route, keys, meanBytes);
}

void loadDead(const Route& route, int keys, double meanBytes) {
    for (const char* prefix : {"frag:v1:page:", "frag:v2:page:"})
        load(route, prefix, keys / 100 * 35, meanBytes);
    QTest::qSleep(3200);
    load(route, "frag:v3:page:", keys / 5, meanBytes);
}

QStringList purgeOf(const QString& address) {
    return purgeArguments(address, {"--quiet-for", "1s"});
}

} // namespace tidemark::bench
