#include "core/connection/cluster_map.h"
#include "core/connection/server_info.h"
#include "core/connection/target_url.h"
#include "core/health/markdown.h"
#include "tests/support/test.h"

using namespace tidemark;

/// The right value for each input that scripts/fuzz has found.
class FuzzFindsTest : public QObject {
    Q_OBJECT

private slots:
    void aSocketUrlWithARelativePathIsRefused() {
        QCONTAINS(parseTarget("unix:reuentinel://:pw@arl:1").error(), "needs a full path");
    }

    void blankChatTextOpensNoCodeSpan() { QCOMPARE(chatText(" \n"), ""); }

    void aSlotHasOneOwner() {
        const ClusterMap map = parseClusterNodes("a h:1 master - 0 17 1 connected 0-5460 5 0-16383 6000\n"
                                                 "b h:2 master - 0 17 2 connected 5999-6001 6001-7000\n");
        QCOMPARE(map.members.at(0).ownedSlots(), 5462);
        QCOMPARE(map.members.at(1).ownedSlots(), 1000);
    }

    void absurdFiguresAreUnknownAndLargeOnesAddUp() {
        QVERIFY(!parseInfo("used_memory:999999999999999999\n").usedMemory);
        Bytes text = "used_memory:9000000000000000\nmaxmemory_policy:volatile-ttl\n";
        for (int database = 0; database < 2000; ++database)
            text += "db" + std::to_string(database) + ":keys=9000000000000000,expires=9000000000000000\n";
        const ServerInfo node = parseInfo(text);
        QVERIFY(node.hasKeysToEvict());
        QCOMPARE(sumOf(std::vector(100, node)).usedMemory, 900'000'000'000'000'000);
    }
};

QTEST_GUILESS_MAIN(FuzzFindsTest)
#include "fuzz_finds_test.moc"
