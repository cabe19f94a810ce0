#include "core/base/format.h"
#include "core/census/observe.h"
#include "core/verdict/compose.h"
#include "tests/bench/bench.h"
#include "tests/support/test_cluster.h"

#include <random>

namespace tidemark::bench {
namespace {

enum Kind : std::uint8_t { LogNormal, Pareto, Collections, RareGeneration, HashTags, HalfPurged, Uneven, KindCount };

/// Writes the generation v1 to be measured, beside v2.
void writeKeyspace(const Route& route, Kind kind, std::mt19937& random) {
    constexpr double largest = 1 << 20;
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    std::lognormal_distribution<double> logNormal(4.5, between(0.2, kind == LogNormal ? 2 : 1));
    const double tail = between(1.2, 2.5);
    const int keys = kind == HalfPurged ? 30'000 : 20'000;
    std::vector<double> tagSizes(40);
    std::ranges::generate(tagSizes, [&] { return between(0.2, 3); });

    std::map<TestServer*, Commands> writes;
    for (int i = 0; i < keys; ++i) {
        const bool measured = kind == RareGeneration ? i % 1000 == 0 : i % 5 != 0;
        const std::size_t tag = i / 5 % tagSizes.size();
        const Bytes key = (measured ? "frag:v1:" : "frag:v2:") +
                          (kind == HashTags ? '{' + std::to_string(tag) + '}' : Bytes()) + std::to_string(random());
        const double size = kind == Pareto ? 60 / std::pow(between(1e-9, 1), 1 / tail)
                                           : logNormal(random) * (kind == HashTags ? tagSizes[tag] : 1);
        if (kind != Collections || i % 3 == 0) {
            writes[&route(key)].add({"SETRANGE", key, std::to_string(std::llround(std::min(size, largest))), "x"});
            continue;
        }
        std::vector<Bytes> words{i % 3 == 1 ? "HSET" : "SADD", key};
        for (int member = 0; member <= size / 60; ++member)
            words.insert(words.end(), {"a" + std::to_string(member), "b" + std::to_string(member)});
        writes[&route(key)].add(std::vector<BytesView>(words.begin(), words.end()));
    }
    for (const auto& [server, commands] : writes)
        server->connection().call(commands);
}

/// Hashes, lists and sorted sets whose elements differ a thousandfold, and a few of which have very many.
void writeUnevenCollections(TestServer& server, std::mt19937& random) {
    std::lognormal_distribution<double> elements(2.3, 1.3);
    std::lognormal_distribution<double> length(3, 1.8);
    Commands writes;
    for (int i = 0; i < 4000; ++i) {
        std::vector<Bytes> words{std::array{"HSET", "RPUSH", "ZADD"}.at(i % 3), "frag:v1:" + std::to_string(random())};
        for (auto left = i < 3 ? 30'000 : std::llround(elements(random)) + 1; left > 0; --left)
            words.insert(words.end(),
                         {std::to_string(left),
                          Bytes(std::llround(std::min(length(random), 20'000.0)), 'x') + std::to_string(left)});
        writes.add(std::vector<BytesView>(words.begin(), words.end()));
    }
    server.connection().call(writes);
}

/// As a purge that was cancelled leaves it: the first half of the walk's order is gone.
void purgeHalf(TestServer& server) {
    const Reply reply = server.run({"SCAN", "0", "COUNT", "15000", "MATCH", "frag:v1:*"});
    std::vector<BytesView> words = reply.page().value().keys;
    words.insert(words.begin(), "UNLINK");
    Commands unlink;
    unlink.add(words);
    server.connection().call(unlink);
}

std::optional<Figure> bytesOfV1(const Target& target, Effort effort) {
    Server server(target, {});
    const Picture picture = compose(observe(server, {}, effort), {});
    return picture.named("v1") != nullptr ? picture.named("v1")->measure.bytes : std::nullopt;
}

struct Score {
    int within = 0;
    int stated = 0;
    int exact = 0;
    int rough = 0;

    void add(const std::optional<Figure>& figure, double truth) {
        if (!figure || !figure->margin)
            ++rough;
        else if (figure->isExact() && std::abs(figure->value - truth) < 1)
            ++exact;
        else if (++stated; std::abs(figure->value - truth) <= *figure->margin)
            ++within;
    }
    [[nodiscard]] QString text() const {
        return QString("%1 of %2 margins held; %3 exact, %4 too small to judge")
            .arg(within)
            .arg(stated)
            .arg(exact)
            .arg(rough);
    }
};

} // namespace

void margins() {
    const int keyspaces =
        qEnvironmentVariableIsSet("TIDEMARK_KEYSPACES") ? qEnvironmentVariableIntValue("TIDEMARK_KEYSPACES") : 1000;
    TestServer single;
    TestCluster nodes;
    std::array<Score, KindCount + 1> quick;
    std::array<Score, KindCount + 1> full;
    for (int seed = 0; seed < keyspaces; ++seed) {
        const auto kind = static_cast<Kind>(seed % KindCount);
        std::mt19937 random(seed);
        if (kind == Uneven)
            writeUnevenCollections(single, random);
        else
            writeKeyspace(kind == HashTags ? [&](BytesView key) -> TestServer& { return nodes.owner(key); }
                                           : to(single),
                          kind, random);
        if (kind == HalfPurged)
            purgeHalf(single);
        const std::vector holders =
            kind == HashTags ? std::vector{&nodes.node(0), &nodes.node(1), &nodes.node(2)} : std::vector{&single};
        const auto first = bytesOfV1(holders.front()->target(), Effort::Quick);
        const auto second = bytesOfV1(holders.front()->target(), Effort::Full);
        double truth = 0;
        for (TestServer* holder : holders) {
            truth += static_cast<double>(holder->memoryUsage("frag:v1:"));
            holder->run({"FLUSHALL"});
        }
        for (const Kind score : {kind, KindCount}) {
            quick.at(score).add(first, truth);
            full.at(score).add(second, truth);
        }
    }
    const std::array names{"log-normal",          "Pareto",      "hashes and sets",    "0.1% of the keys",
                           "hash-tagged cluster", "half purged", "uneven collections", "all"};
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
        print(QString("first estimate, ") + names.at(kind), quick.at(kind).text());
        print(QString("full picture, ") + names.at(kind), full.at(kind).text());
    }
}

} // namespace tidemark::bench
