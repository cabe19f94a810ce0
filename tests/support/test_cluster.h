#pragma once

#include "tests/support/test_server.h"

namespace tidemark {

/// Three real primaries that share the slots evenly, and a replica of the first if asked for.
class TestCluster {
public:
    using Settings = std::function<QStringList(quint16 port)>;

    explicit TestCluster(bool withReplica = false, const Settings& settings = {});

    TestServer& node(std::size_t index) { return *m_nodes.at(index); }
    TestServer& owner(BytesView key);
    void stop(std::size_t index) { m_nodes.at(index).reset(); }
    Bytes id(std::size_t index) { return Bytes(node(index).run({"CLUSTER", "MYID"}).text()); }

    void fill(const Fill& keys);
    void fillUsual();
    /// On the first three nodes that are running.
    int count(const Bytes& prefix = {});

private:
    std::vector<std::unique_ptr<TestServer>> m_nodes;
};

/// A real primary and replica, and a real Sentinel that watches them as "cache", each kind with its own password.
class TestSentinel {
public:
    TestSentinel();

    /// With a Sentinel that is down before the one that is up.
    [[nodiscard]] QString url(const QString& password = "data", const QString& sentinelPassword = "watch") const;
    /// Returns when the Sentinel names the replica.
    void failOver();

    TestServer primary;
    TestServer replica;
    TestServer sentinel;
};

} // namespace tidemark
