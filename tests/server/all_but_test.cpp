#include "tests/support/cli.h"
#include "tests/support/test.h"
#include "tests/support/test_server.h"

using namespace tidemark;

namespace {

/// Under LFU: keys whose counters are at zero.
void fillCold(TestServer& server, const Bytes& prefix, int ttl = 3600) {
    server.fill({.prefix = prefix, .ttl = ttl, .counter = 0});
}

const QStringList& lfu() {
    static const QStringList settings{"maxmemory 64mb", "maxmemory-policy allkeys-lfu"};
    return settings;
}

} // namespace

/// --all-but with a version that is not the deployed one.
class AllButTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void oneOldPodDoesNotMakeItTheDeployedOne() {
        TestServer server;
        server.fillUsual();
        const Traffic pod(server.target(), "frag:v2:", 10);
        const Traffic site(server.target(), "frag:v3:");
        const CliResult result = purge(server.address(), {"--all-but", "v2"});
        QCOMPARE(result["removed_keys"], 300);
        QCONTAINS(result.entry("v3", "spared")["reason"].toString(), "--current v2");
        QCOMPARE(purge(server.address(), {"--all-but", "v2", "--current", "v2"})["removed_keys"], 100);
    }

    void aSavedCurrentOrAPointerLiftsNoGuard() {
        TestServer server;
        server.fillUsual();
        server.put("deployed", 0, "v2");
        QCOMPARE(purge(server.address(), {"--all-but", "v2", "--current-key", "deployed"})["removed_keys"], 300);
        QCOMPARE(server.count("frag:v3:"), 100);
    }

    void aSlowSiteIsNotQuietBetweenTwoRequests() {
        TestServer server;
        server.fill({.prefix = "frag:v2:"});
        for (int i = 0; i < 50; ++i)
            server.put("frag:v3:" + std::to_string(i), 8 + 10 * i);
        QCOMPARE(purge(server.address(), {"--all-but", "v2"})["removed_keys"], 0);
    }

    void twoAtOnceLeaveTheOneUsedLast() {
        for (const int apart : {0, 30}) {
            TestServer server;
            server.fill({.prefix = "frag:v2:", .count = 20'000, .idle = 60 + apart});
            server.fill({.prefix = "frag:v3:", .count = 20'000, .idle = 60});
            Cli one(purgeArguments(server.address(), {"--all-but", "v2"}));
            Cli other(purgeArguments(server.address(), {"--all-but", "v3"}));
            one.finish();
            other.finish();
            QCOMPARE(server.count("frag:v3:"), 20'000);
            QCOMPARE(server.count("frag:v2:"), apart > 0 ? 0 : 20'000);
        }
    }

    void underLfuAColdOneIsNotDeployed() {
        TestServer server(lfu());
        fillCold(server, "frag:v2:");
        server.fill({.prefix = "frag:v3:", .ttl = 3600});
        const CliResult seen = status(server.address());
        QVERIFY(seen.entry("v2")["reason"].toString().startsWith("cold") &&
                seen.entry("v3")["reason"].toString().startsWith("warm"));
        QCONTAINS(seen.finding("cold_generations")["message"].toString(), "Only v3 is warm");
        QCOMPARE(purge(server.address(), {"--all-but", "v2"}).status, 3);
        QCOMPARE(purge(server.address(), {"--all-but", "v3"})["removed_keys"], 100);
    }

    void underLfuWhatStirsStays() {
        TestServer server(lfu());
        fillCold(server, "frag:v1:");
        fillCold(server, "frag:v5:", 9000);
        for (const char* prefix : {"frag:v3:", "frag:v2:"})
            server.fill({.prefix = prefix, .ttl = 3600});
        const Traffic pod(server.target(), "frag:v2:", 10);
        const Traffic read(server.target(), "frag:v3:");
        const ColdScan growing(server.target(), "frag:v4:");
        waitFor([&] { return server.count("frag:v4:") > 0; });
        QCOMPARE(purge(server.address(), {"--all-but", "v2"}).states("spared"),
                 "v2=unsure v3=unsure v4=unsure v5=unsure");
        QCOMPARE(server.count("frag:v1:"), 0);
    }

    void anotherLayoutIsNotTouched() {
        TestServer server(lfu());
        for (const char* prefix : {"web:v2:", "api:v7:", "api:v6:"})
            fillCold(server, prefix);
        server.fill({.prefix = "web:v3:"});
        QCOMPARE(purge(server.address(), {"--layout", "web:{version}:{key}", "--layout", "api:{version}:{key}",
                                          "--all-but", "v3"})["removed_keys"],
                 100);
        QCOMPARE(server.count("api:"), 200);
    }

    void aVersionOfTwoFamiliesMustBeSpeltOut() {
        TestServer server;
        for (const auto& [prefix, idle] : {std::pair{"shop:v12:", 0}, {"shop:v11:", 3600}, {"blog:v11:", 0}})
            server.fill({.prefix = prefix, .idle = idle});
        const QStringList layouts{"--layout", "shop:{version}:{key}", "--layout", "blog:{version}:{key}"};
        const CliResult refused = purge(server.address(), layouts + QStringList{"--force", "v11"});
        QCOMPARE(refused.status, 3);
        QCONTAINS(refused.err, "blog=v11, shop=v11");
        QCOMPARE(purge(server.address(), layouts + QStringList{"--pin", "shop=v11"})["removed_keys"], 0);
        QCOMPARE(purge(server.address(), layouts + QStringList{"--force", "shop=v11"})["removed_keys"], 100);
        QCOMPARE(server.count("blog:"), 100);
    }
};

QTEST_GUILESS_MAIN(AllButTest)
#include "all_but_test.moc"
