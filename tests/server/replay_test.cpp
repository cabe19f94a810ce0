#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

namespace {

constexpr int pages = 16'000; // of 5 KB: the most for which the smallest recommendation, 256mb, is enough

Fill generation(int version, int idle = 0, int count = pages) {
    return {.prefix = "frag:v" + std::to_string(version) + ':',
            .count = count,
            .idle = idle,
            .valueBytes = 5000,
            .ttl = 86400};
}

} // namespace

/// Checks the calculator and the forecast by playing deploys on a real server.
class ReplayTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void tenDeploysAtTheRecommendedLimit() {
        TestServer server;
        server.fill(generation(0));
        const CliResult sized = cli({"size", server.address(), "--json", "--apply"});
        const double limit = sized["recommended_bytes"].toDouble();
        QVERIFY(sized["minimum_bytes"].toDouble() > limit * 0.9);
        for (int version = 1; version <= 10; ++version) {
            QVERIFY(!status(server.address()).findings().contains("deploy_wont_fit"));
            server.fill(generation(version - 1, 600)); // ten minutes pass
            server.fill(generation(version));
            QVERIFY(static_cast<double>(server.info().usedMemory.value()) < limit * 0.75);
            QCOMPARE(purge(server.address())["removed_keys"], pages);
        }
        QCOMPARE(server.info().counters.refusedWrites, 0);
    }

    void atATooSmallLimitTheWarningComesFirst() {
        TestServer server({"maxmemory 140mb"});
        server.fill(generation(0));
        QCOMPARE(cli({"size", server.address(), "--json"})["verdict"], "too_small");
        const CliResult gate = cli({"check", server.address()});
        QCOMPARE(gate.status, 1);
        QCONTAINS(gate.out, "The next deploy will not fit");
        QCOMPARE(server.info().counters.refusedWrites, 0);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, server.fill(generation(1)));
        QVERIFY(server.info().counters.refusedWrites > 0);
    }

    void aHalfWarmGenerationMakesNothingSmaller() {
        TestServer server({"maxmemory 150mb"});
        server.fill(generation(0, 600));
        server.fill(generation(1, 0, pages / 4));
        const double whole = cli({"size", server.address(), "--json"})["generation_bytes"].toDouble();
        QCOMPARE(purge(server.address())["removed_keys"], pages);
        const CliResult after = cli({"size", server.address(), "--json"});
        QCOMPARE(after["version"], "v0");
        QVERIFY(std::abs(after["generation_bytes"].toDouble() / whole - 1) < 0.02);
        // A quarter-warm v1 leaves room for another v0 now, but not once it is warm.
        QVERIFY(status(server.address()).findings().contains("deploy_wont_fit"));
    }
};

QTEST_GUILESS_MAIN(ReplayTest)
#include "replay_test.moc"
