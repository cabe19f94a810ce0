#include "tests/support/test_cluster.h"

#include "core/connection/cluster_map.h"
#include "tests/support/test.h"

namespace tidemark {
namespace {

constexpr int primaries = 3;

int ownerOf(int slot) {
    return slot * primaries / slotCount;
}

QStringList dataSettings() {
    return {"requirepass data", "masterauth data"};
}

} // namespace

TestCluster::TestCluster(bool withReplica, const Settings& settings) {
    for (int i = 0; i < primaries + (withReplica ? 1 : 0); ++i) {
        const quint16 port = freePort();
        const QStringList own{"cluster-enabled yes", "cluster-node-timeout 2000"};
        m_nodes.push_back(std::make_unique<TestServer>(own + (settings ? settings(port) : QStringList()), port));
        std::vector<Bytes> words{"CLUSTER", "ADDSLOTS"};
        for (int slot = 0; slot < slotCount; ++slot)
            if (ownerOf(slot) == i)
                words.push_back(std::to_string(slot));
        Commands commands{"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(i + 1)};
        if (i < primaries)
            commands.add(std::vector<BytesView>(words.begin(), words.end()));
        for (int earlier = 0; earlier < i; ++earlier)
            commands.add({"CLUSTER", "MEET", "127.0.0.1", std::to_string(node(earlier).port())});
        node(i).connection().call(commands);
    }
    const auto everyNode = [this](const std::function<bool(TestServer&)>& condition) {
        waitFor([&] { return std::ranges::all_of(m_nodes, [&](const auto& server) { return condition(*server); }); });
    };
    everyNode([this](TestServer& server) {
        return server.run({"CLUSTER", "INFO"}).text().starts_with("cluster_state:ok") &&
               parseClusterNodes(server.run({"CLUSTER", "NODES"}).text()).members.size() == m_nodes.size();
    });
    if (!withReplica)
        return;
    node(primaries).run({"CLUSTER", "REPLICATE", id(0)});
    everyNode([](TestServer& server) { return server.run({"CLUSTER", "NODES"}).text().contains("slave"); });
    node(primaries).awaitSync(node(0));
}

TestServer& TestCluster::owner(BytesView key) {
    return node(ownerOf(slotOf(key)));
}

void TestCluster::fill(const Fill& keys) {
    for (int i = 0; i < primaries; ++i)
        node(i).fill(keys, [i](BytesView key) { return ownerOf(slotOf(key)) == i; });
}

void TestCluster::fillUsual() {
    for (const Fill& keys : usualKeys())
        fill(keys);
}

int TestCluster::count(const Bytes& prefix) {
    int keys = 0;
    for (int i = 0; i < primaries; ++i)
        keys += m_nodes[i] ? node(i).count(prefix) : 0;
    return keys;
}

TestSentinel::TestSentinel()
    : primary(dataSettings()), replica(dataSettings() << QString("replicaof 127.0.0.1 %1").arg(primary.port())),
      sentinel([this] {
          replica.awaitSync(primary);
          return QStringList{"requirepass watch", QString("sentinel monitor cache 127.0.0.1 %1 1").arg(primary.port()),
                             "sentinel auth-pass cache data", "sentinel down-after-milliseconds cache 1000"};
      }()) {}

QString TestSentinel::url(const QString& password, const QString& sentinelPassword) const {
    return QString("redis+sentinel://:%1@127.0.0.1:%2,%3/cache/0?sentinel_password=%4")
        .arg(password)
        .arg(freePort())
        .arg(sentinel.address(), sentinelPassword);
}

void TestSentinel::failOver() {
    waitFor([this] { return !sentinel.connection().ask({"SENTINEL", "FAILOVER", "cache"}).isError(); });
    waitFor([this] {
        return sentinel.run({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", "cache"}).strings().at(1) ==
               std::to_string(replica.port());
    });
    replica.reconnect();
}

} // namespace tidemark
