#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

/// A real server that stands in for a managed one: commands are renamed away, and a relay hides fields of INFO.
class Service {
public:
    Service(const QStringList& missingCommands, const QStringList& missingFields)
        : server(settingsFor(missingCommands)),
          relay(server.port(), {.rewrite = [missingFields](QByteArray bytes) {
                    for (const QString& field : missingFields)
                        bytes.replace('\n' + field.toUtf8() + ':', "\n_" + field.mid(1).toUtf8() + ':');
                    return bytes;
                }}) {
        server.fillUsual();
    }

    TestServer server;
    Relay relay;

private:
    static QStringList settingsFor(const QStringList& missingCommands) {
        QStringList settings{"maxmemory 64mb"};
        for (const QString& command : missingCommands)
            settings << "rename-command " + command + " \"\"";
        return settings;
    }
};

/// Puts another server's words in place of Redis's for an unknown command.
Relay::Rewrite rewording(const QString& error) {
    return [error](const QByteArray& bytes) {
        return QString::fromLatin1(bytes)
            .replace(QRegularExpression("-ERR unknown command[^\r]*\r"), '-' + error + '\r')
            .toLatin1();
    };
}

} // namespace

/// These simulate the services from their documentation; none of them was run.
class ManagedTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void elastiCacheAzureAndMemorystore() {
        const Service service({"CONFIG"}, {"total_system_memory", "config_file"});
        QCOMPARE(status(service.relay.address())["memory"]["limit_bytes"], 64 << 20);
        QCONTAINS(cli({"size", service.relay.address(), "--apply"}).err, "At your provider");
        QCOMPARE(purge(service.relay.address())["removed_keys"], 500);
    }

    void elastiCacheServerless() {
        const Service service({"CONFIG", "MEMORY", "OBJECT"}, {"used_memory", "maxmemory", "run_id"});
        const CliResult seen = status(service.relay.address());
        QVERIFY(seen["memory"]["used_bytes"].isNull() && seen.entry("v1")["bytes"].isNull() &&
                seen["overhead_bytes"].isNull());
        QCOMPARE(seen.entry("v1")["keys"], 300);
        QCONTAINS(seen.out, "does not allow MEMORY USAGE");
        QCONTAINS(seen.out, "does not allow OBJECT IDLETIME");
        const CliResult result = purge(service.relay.address(), {"--all-but", "v3"});
        QCOMPARE(result["removed_keys"], 500);
        QVERIFY(result["expected_bytes"].isNull());
    }

    void redisCloud() {
        const Service service({"CONFIG", "ROLE"}, {"maxmemory", "maxmemory_policy", "lru_clock"});
        const CliResult seen = status(service.relay.address());
        QVERIFY(seen["memory"]["limit_bytes"].isNull() && seen["memory"]["policy"].isNull());
        QCONTAINS(seen.out, "does not report its memory limit");
        QCOMPARE(status(service.relay.address(), {"--limit", "500kb"})["memory"]["over_red_line"], true);
        QCOMPARE(purge(service.relay.address())["removed_keys"], 500);
    }

    void upstash() {
        const Service service({"OBJECT"}, {"used_memory", "run_id", "role"});
        QVERIFY(status(service.relay.address()).entry("v1")["bytes"].toDouble() > 0);
        QVERIFY(cli({"size", service.relay.address(), "--json"})["generation_bytes"].toDouble() > 0);
        QCOMPARE(purge(service.relay.address()).status, 3);
        QVERIFY(!parseInfo("used_memory:0\r\n").usedMemory);
    }

    void upstashHasItsOwnWordsForADenial() {
        const Service service({"OBJECT"}, {});
        const Relay upstash(service.server.port(), {.rewrite = rewording("ERR Command is not available: 'OBJECT'")});
        const CliResult seen = status(upstash.address());
        QCOMPARE(seen.entry("v1")["keys"], 300);
        QCONTAINS(seen.out, "does not allow OBJECT IDLETIME");
    }

    void redis3AndCodisAreNotAskedForAGrant() {
        const Service redis3({"UNLINK", "MEMORY"}, {});
        const Service noScan({"SCAN"}, {});
        const Relay codis(noScan.server.port(),
                          {.rewrite = rewording("ERR handle request, command 'SCAN' is not allowed")});
        for (const QString& address : {redis3.relay.address(), codis.address()}) {
            const CliResult result = purge(address);
            QCOMPARE(result.status, 1);
            QCONTAINS(result.err, "too old, is a proxy");
        }
    }

    void aProxyThatHangsUpIsNamed() {
        TestServer server;
        server.fillUsual();
        for (const Bytes command : {"SELECT", "INFO", "SCAN"}) {
            std::optional<Relay> proxy;
            proxy.emplace(server.port(), Relay::Options{.tap = [&](BytesView sent) {
                              if (sent.contains(command))
                                  proxy->cut();
                          }});
            QCONTAINS(status(proxy->address() + (command == "SELECT" ? "/1" : "")).err,
                      "hangs up on " + QString::fromStdString(command) + ", as a proxy");
        }
    }

    void dragonflyAndKeyDb() {
        const ServerInfo dragonfly = parseInfo(
            "redis_version:7.4.0\r\ndragonfly_version:df-v1.27.0\r\nused_memory:2048\r\nmaxmemory:4096\r\n"
            "maxmemory_policy:eviction\r\nevicted_keys:-1\r\ndb0:keys=9,expires=1,hits=4,hit_ratio=0.5,avg_ttl=-1\r\n");
        QCOMPARE(dragonfly.product, "Dragonfly df-v1.27.0");
        QCOMPARE(dragonfly.cursor, ServerInfo::Cursor::Unknown);
        QVERIFY(dragonfly.hasKeysToEvict() && !dragonfly.counters.evicted && dragonfly.database(0).keys == 9);
        const ServerInfo keyDb =
            parseInfo("role:active-replica\r\nmaster_host:a\r\nmaster_host:b\r\nused_memory:7\r\n"
                      "slave0:ip=10.0.0.2,port=6379\r\ndb0:keys=3,expires=0,avg_ttl=0,cached_keys=3\r\n");
        QVERIFY(!keyDb.isReplica && keyDb.usedMemory == 7 && keyDb.replicas.size() == 1 && keyDb.database(0).keys == 3);
    }

    void aCursorAboveTwoToTheSixtyThird() {
        // A proxy that keeps a shard number in the cursor's top bit.
        TestServer server;
        server.put("frag:v1:a", 0);
        const QByteArray huge = "9223372036854775808";
        std::atomic<bool> sentBack = false;
        const Relay::Tap listen = [&](BytesView sent) { sentBack = sentBack || sent.contains(huge.constData()); };
        const Relay::Rewrite secondShard = [&](QByteArray reply) {
            return sentBack ? reply : reply.replace("*2\r\n$1\r\n0\r\n", QByteArray("*2\r\n$19\r\n" + huge + "\r\n"));
        };
        const Relay proxy(server.port(), {.tap = listen, .rewrite = secondShard});
        QCOMPARE(status(proxy.address()).states(), "v1=current");
        QVERIFY(sentBack);
    }
};

QTEST_GUILESS_MAIN(ManagedTest)
#include "managed_test.moc"
