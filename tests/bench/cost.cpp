#include "core/base/format.h"
#include "tests/bench/bench.h"
#include "tests/support/watcher.h"

namespace tidemark::bench {
namespace {

/// Ten clients that keep the server busy with a command that costs it far more than it costs them.
class Crowd {
public:
    explicit Crowd(TestServer& server) : m_server(server) {
        server.run({"SETRANGE", "bits", "100000", "x"});
        m_clients.setStandardOutputFile(QProcess::nullDevice());
        m_clients.start("redis-benchmark",
                        {"-p", QString::number(server.port()), "-c", "10", "-n", "20000000", "-q", "BITCOUNT", "bits"});
        QTest::qSleep(500);
    }
    ~Crowd() {
        m_clients.kill();
        m_clients.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(Crowd)

    double throughputDuring(const std::function<void()>& work) {
        const double before = served();
        const double time = timeOf(work);
        return (served() - before) / time;
    }

private:
    double served() { return std::stod(m_server.infoField("cmdstat_bitcount").substr(6)); }

    TestServer& m_server;
    QProcess m_clients;
};

double secondsUntilANewGenerationShows(TestServer& server, int keys) {
    Watcher watcher(server.target());
    watcher.picture();
    QTest::qSleep(2000);
    load(to(server), "frag:v4:page:", keys / 99, 40);
    return timeOf([&] { waitFor([&] { return watcher.picture().named("v4") != nullptr; }); });
}

} // namespace

void busyServer() {
    TestServer server;
    loadReference(to(server), 1'000'000);
    Crowd crowd(server);
    const double alone = crowd.throughputDuring([] { QTest::qSleep(3000); });
    const double watched = crowd.throughputDuring([&] {
        const Watcher watcher(server.target());
        QTest::qSleep(8000);
    });
    double time = 0;
    const double purged = crowd.throughputDuring([&] { time = timeCli(purgeOf(server.address())); });
    print("a saturated server's throughput during the first walk", percentText(watched / alone));
    print("a saturated server's throughput during a purge",
          percentText(purged / alone) + ", which took " + seconds(time));
}

void fullServer() {
    TestServer server({"maxmemory-policy allkeys-lru", "maxmemory 100mb"});
    loadReference(to(server), 250'000);
    const Relay distant(server.port(), {.roundTrip = vpn});
    // A server allocates statistics for each kind of command when it first sees one.
    for (const char* effort : {"--quick", "--exact"})
        timeCli({"status", server.address(), effort});
    const auto report = [&](const QString& what, const std::function<void()>& work) {
        load(to(server), "more:" + std::to_string(clockNow()), 2000); // fills it to the brim again
        const auto before = server.info().counters.evicted.value();
        const double time = timeOf(work);
        print(what,
              QString("%1 keys evicted; %2").arg(server.info().counters.evicted.value() - before).arg(seconds(time)));
    };
    report("at the limit: redis-cli PING",
           [&] { runProgram("redis-cli", {"-p", QString::number(server.port()), "PING"}); });
    report("at the limit: status, loopback", [&] { timeCli({"status", server.address()}); });
    report("at the limit: status, 30 ms", [&] { timeCli({"status", distant.address()}); });
    report("at the limit: status --quick, 30 ms", [&] { timeCli({"status", distant.address(), "--quick"}); });
}

void watching() {
    const int watchSeconds = qEnvironmentVariableIsSet("TIDEMARK_WATCH_SECONDS")
                                 ? qEnvironmentVariableIntValue("TIDEMARK_WATCH_SECONDS")
                                 : 300;
    TestServer small;
    TestServer medium;
    TestServer large;
    loadReference(to(small), 100'000, 40);
    loadReference(to(medium), 1'000'000, 40);
    loadReference(to(large), 10'000'000, 40);
    const auto quick = [](TestServer& server) {
        return medianOf(7, [&] { return timeCli({"status", server.address(), "--quick"}); });
    };
    print("status --quick, 10 million keys against 100,000", times(quick(large) / quick(small)));

    const auto watch = [&](TestServer& server, WindowProcess& window, const QString& size) {
        window.secondsUntilPainted("figures");
        return [&window, size, id = server.processId(), start = clockNow(),
                serverBefore = cpuSeconds(server.processId()), windowBefore = cpuSeconds(window.id())] {
            const double span = clockNow() - start;
            print(QString("watching %1 keys for %2 s").arg(size).arg(span, 0, 'f', 0),
                  QString("server %1 of a core; window %2 and %3 MB")
                      .arg(percentText((cpuSeconds(id) - serverBefore) / span, 1),
                           percentText((cpuSeconds(window.id()) - windowBefore) / span, 1))
                      .arg(megabytes(window.id()), 0, 'f', 0));
        };
    };
    {
        WindowProcess first({medium.address()});
        const auto reportFirst = watch(medium, first, "1 million");
        WindowProcess second({large.address()});
        const auto reportSecond = watch(large, second, "10 million");
        QTest::qSleep(watchSeconds * 1000);
        reportFirst();
        reportSecond();
    }
    print("a new generation of 1% shows, among 10 million keys",
          seconds(secondsUntilANewGenerationShows(large, 10'000'000)));
    for (const QStringList& arguments : {QStringList{"status", large.address()}, purgeOf(large.address())}) {
        double time = 0;
        const double peak = peakOfCli(arguments, time);
        print(arguments.front() + " at 10 million keys", QString("%1; %2 MB").arg(seconds(time)).arg(peak, 0, 'f', 0));
    }
}

} // namespace tidemark::bench
