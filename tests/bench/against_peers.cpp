#include "tests/bench/bench.h"
#include "tests/support/test_cluster.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace tidemark::bench {
namespace {

constexpr int million = 1'000'000;

/// One scrape of an exporter that is already running.
double timeExporter(const QString& address) {
    const quint16 port = freePort();
    QProcess exporter;
    exporter.start("prometheus-redis-exporter",
                   {"--redis.addr", address, "--web.listen-address", QString("127.0.0.1:%1").arg(port),
                    "--check-key-groups", "^frag:(v%d+):", "--connection-timeout", "120s"});
    const auto stop = qScopeGuard([&] {
        exporter.kill();
        exporter.waitForFinished();
    });
    QTcpSocket scrape;
    waitFor([&] {
        scrape.connectToHost(QHostAddress::LocalHost, port);
        return scrape.waitForConnected();
    });
    return timeOf([&] {
        scrape.write("GET /metrics HTTP/1.0\r\n\r\n");
        scrape.waitForDisconnected(300'000);
        if (!scrape.readAll().contains("key_group=\"v1\"} 350000"))
            throw std::runtime_error("the exporter did not count the keys");
    });
}

/// Debian's has no --count.
QString newRedisCli() {
    return TIDEMARK_TESTS_DIR "/../build/servers/redis-server-8/bin/redis-cli";
}

struct Run {
    double time = 0;
    double p99 = 0;
};

Run besideABystander(TestServer& server, const std::function<void()>& work) {
    Bystander bystander(server.port());
    const double time = timeOf(work);
    return {time, bystander.p99()};
}

Run medianPurge(TestServer& server, int runs, const std::function<void()>& work) {
    std::vector<Run> results;
    for (int i = 0; i < runs; ++i) {
        loadDead(to(server), million);
        results.push_back(besideABystander(server, work));
        if (server.run({"DBSIZE"}).integer() != 300'000)
            throw std::runtime_error("the purge did not remove 700,000 keys");
    }
    return {medianOf(runs, [&, i = 0]() mutable { return results[i++].time; }),
            medianOf(runs, [&, i = 0]() mutable { return results[i++].p99; })};
}

} // namespace

void usualLoop(const Target& target) {
    Connection connection(target, {});
    std::uint64_t cursor = 0;
    do {
        const Reply reply = connection.ask({"SCAN", std::to_string(cursor), "MATCH", "frag:*", "COUNT", "1000"});
        const Reply::Page page = reply.page().value();
        std::vector<BytesView> words{"UNLINK"};
        std::ranges::copy_if(page.keys, std::back_inserter(words),
                             [](BytesView key) { return !key.starts_with("frag:v3:"); });
        if (words.size() > 1) {
            Commands unlink;
            unlink.add(words);
            connection.call(unlink);
        }
        cursor = page.cursor;
    } while (cursor != 0);
}

void pictures() {
    TestServer server;
    loadReference(to(server), million);
    const Relay distant(server.port(), {.roundTrip = vpn});
    for (const auto& [where, address] :
         {std::pair{QString("loopback"), server.address()}, {"30 ms", distant.address()}}) {
        const QString target = address;
        print("status --quick, " + where, seconds(medianOf(5, [&] { return timeCli({"status", target, "--quick"}); })));
        print("the window's first chart, " + where,
              seconds(medianOf(3, [&] { return WindowProcess({target}).secondsUntilPainted("figures"); })));
        const double ours = medianOf(5, [&] { return timeCli({"status", target}); });
        const double peer = medianOf(where == "loopback" ? 3 : 1, [&] { return timeExporter(target); });
        print("status, " + where,
              QString("%1; redis_exporter %2; %3 faster").arg(seconds(ours), seconds(peer), times(peer / ours)));
        if (where != "loopback")
            continue;
        const double memkeys = timeOf(
            [&] { runProgram(newRedisCli(), {"-p", QString::number(server.port()), "--memkeys", "--count", "1000"}); });
        print("", QString("redis-cli --memkeys %1; %2 faster").arg(seconds(memkeys), times(memkeys / ours)));
        print("status --exact, " + where, seconds(timeCli({"status", target, "--exact"})));
    }
}

void purges() {
    TestServer server;
    loadReference(to(server), million);
    const Relay distant(server.port(), {.roundTrip = vpn});
    const Run walkNear = besideABystander(server, [&] { timeCli({"status", server.address()}); });
    const Run walkFar = besideABystander(server, [&] { timeCli({"status", distant.address()}); });
    const Run loopNear = medianPurge(server, 3, [&] { usualLoop(server.target()); });
    const Run near = medianPurge(server, 3, [&] { timeCli(purgeOf(server.address())); });
    print("purge of 700,000 keys, loopback",
          QString("%1; the loop %2; %3 its time")
              .arg(seconds(near.time), seconds(loopNear.time), times(near.time / loopNear.time)));
    const Run far = medianPurge(server, 3, [&] { timeCli(purgeOf(distant.address())); });
    print("another client's p99 during the loop, loopback", seconds(loopNear.p99));
    for (const auto& [what, run] : {std::pair{"status, loopback", walkNear},
                                    {"status, 30 ms", walkFar},
                                    {"purge, loopback", near},
                                    {"purge, 30 ms", far}})
        print(QString("another client's p99 during ") + what,
              QString("%1; %2 the loop's").arg(seconds(run.p99), times(run.p99 / loopNear.p99)));
    print("purge of 700,000 keys, 30 ms", seconds(far.time));
    const Run full = medianPurge(server, 3, [&] {
        refuseWrites(server);
        timeCli(purgeOf(distant.address()));
        server.run({"CONFIG", "SET", "maxmemory", "0"});
    });
    std::map<bool, Relief> ahead;
    for (const bool isFar : {false, true}) {
        std::vector<Relief> runs;
        for (int run = 0; run < 3; ++run) {
            loadDead(to(server), million);
            runs.push_back(clickWhenChecked(server, isFar ? distant.target() : server.target()));
        }
        std::ranges::sort(runs, {}, &Relief::done);
        ahead[isFar] = runs[1];
    }
    const Run loopFar = medianPurge(server, 1, [&] { usualLoop(distant.target()); });
    print("", QString("the loop %1; %2 faster").arg(seconds(loopFar.time), times(loopFar.time / far.time)));
    print("the same while writes are refused",
          QString("%1; %2 faster").arg(seconds(full.time), times(loopFar.time / full.time)));
    for (const auto& [isFar, run] : ahead)
        print(isFar ? "checked ahead, 30 ms" : "checked ahead, loopback",
              QString("writes accepted after %1; done after %2, %3 as fast as the loop")
                  .arg(seconds(run.accepted), seconds(run.done), times((isFar ? loopFar : loopNear).time / run.done)));
}

void profile() {
    TestServer server;
    loadReference(to(server), million);
    const auto measure = [&](const QString& what, const std::function<void()>& work) {
        loadDead(to(server), million);
        server.run({"CONFIG", "RESETSTAT"});
        const double before = cpuSeconds(server.processId());
        const double time = timeOf(work);
        print(what, QString("%1, of which the server was busy for %2")
                        .arg(seconds(time), seconds(cpuSeconds(server.processId()) - before)));
        static const QRegularExpression line(R"(cmdstat_(\S+):calls=(\d{3,}),usec=(\d{5,}))");
        const QString statistics = QString::fromUtf8(server.run({"INFO", "commandstats"}).text());
        for (const auto& match : line.globalMatch(statistics))
            print("  " + match.captured(1),
                  QString("%1 calls; %2").arg(match.captured(2), seconds(match.captured(3).toDouble() / 1e6)));
    };
    measure("purge of 700,000 keys", [&] { timeCli(purgeOf(server.address())); });
    measure("the loop", [&] { usualLoop(server.target()); });
    measure("keys", [&] { timeCli({"keys", server.address()}); });
}

void keys() {
    TestServer server;
    loadReference(to(server), million);
    const Relay distant(server.port(), {.roundTrip = vpn});
    for (const Target& target : {server.target(), distant.target()}) {
        const bool near = target.port == server.port();
        const double ours = medianOf(3, [&] { return timeCli({"keys", target.address()}); });
        const double peer = medianOf(near ? 3 : 1, [&] {
            return timeOf([&] {
                QProcess program;
                program.start(newRedisCli(), {"-p", QString::number(target.port), "--keystats", "--count", "1000"});
                if (!program.waitForFinished(-1) || program.exitCode() != 0)
                    throw std::runtime_error("redis-cli failed");
            });
        });
        print(near ? "keys, loopback" : "keys, 30 ms",
              QString("%1; redis-cli --keystats %2; %3 faster").arg(seconds(ours), seconds(peer), times(peer / ours)));
    }
}

void links() {
    constexpr int keys = 200'000;
    const auto compare = [](const QString& what, TestServer& server, const Target& target, int cacheKeys) {
        const double ours = timeCli(purgeOf(target.address()));
        loadDead(to(server), cacheKeys);
        const double loop = timeOf([&] { usualLoop(target); });
        loadDead(to(server), cacheKeys);
        print(what, QString("%1; the loop %2; %3 as fast").arg(seconds(ours), seconds(loop), times(loop / ours)));
    };
    TestServer server;
    const Relay narrow(server.port(), {.roundTrip = vpn, .bytesPerSecond = 20e6 / 8});
    loadReference(to(server), keys);
    print("status of 200,000 keys, 20 Mbit/s at 30 ms", seconds(timeCli({"status", narrow.address()})));
    print("keys, the same", seconds(timeCli({"keys", narrow.address()})));
    compare("purge of 140,000, the same", server, narrow.target(), keys);
    server.run({"FLUSHALL"});
    load(to(server), "order:", million - million / 10);
    loadReference(to(server), million / 10);
    compare("purge where the cache is a tenth of a million, loopback", server, server.target(), million / 10);
    compare("the same, 20 Mbit/s at 30 ms", server, narrow.target(), million / 10);
}

void cluster() {
    const auto measure = [](const Route& route, const QString& address) {
        loadReference(route, million);
        const double walk = medianOf(3, [&] { return timeCli({"status", address}); });
        return std::pair(walk, timeCli(purgeOf(address)));
    };
    TestServer server;
    const Relay distant(server.port(), {.roundTrip = vpn});
    const auto [oneWalk, onePurge] = measure(to(server), distant.address());

    std::vector<std::unique_ptr<Relay>> relays;
    TestCluster nodes(false, [&](quint16 port) {
        relays.push_back(std::make_unique<Relay>(port, Relay::Options{.roundTrip = vpn}));
        return QStringList{QString("cluster-announce-port %1").arg(relays.back()->target().port),
                           QString("cluster-announce-bus-port %1").arg(port + 10'000)};
    });
    const auto [threeWalk, threePurge] =
        measure([&](BytesView key) -> TestServer& { return nodes.owner(key); }, relays.front()->address());
    print("status, three primaries at 30 ms",
          QString("%1; %2 one server's time").arg(seconds(threeWalk), times(threeWalk / oneWalk)));
    print("purge, three primaries at 30 ms",
          QString("%1; %2 one server's time").arg(seconds(threePurge), times(threePurge / onePurge)));
}

} // namespace tidemark::bench
