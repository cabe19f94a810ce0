#pragma once

#include "app/demo/private_server.h"
#include "core/base/job.h"
#include "core/connection/connection.h"
#include "core/connection/server_info.h"

#include <atomic>
#include <thread>

namespace tidemark {

quint16 freePort();

/// A batch of keys named prefix0, prefix1, …
struct Fill {
    Bytes prefix;
    int count = 100;
    int idle = 0; ///< seconds since they were last used
    int valueBytes = 100;
    int ttl = 86'400;           ///< 0 is none
    std::optional<int> counter; ///< for LFU, in place of `idle`
};

/// Two dead generations of 300 and 200 keys, v3 in use with 100, and 20 sessions.
std::vector<Fill> usualKeys();

/// A real server on a loopback port. TIDEMARK_REDIS_SERVER chooses the program; a missing one fails the test.
class TestServer {
public:
    explicit TestServer(const QStringList& settings = {}, quint16 port = freePort());

    [[nodiscard]] quint16 port() const { return m_port; }
    [[nodiscard]] Target target() const { return {.port = m_port}; }
    [[nodiscard]] QString address() const { return target().address(); }
    [[nodiscard]] QString folder() const { return m_process.folder(); }
    /// The Unix socket, with the password if the settings have one.
    [[nodiscard]] const Target& socket() const { return m_connection->target(); }
    [[nodiscard]] qint64 processId();

    /// Throws on an error reply.
    Reply run(std::initializer_list<BytesView> command);
    /// Sentinel closes all connections of a server that it promotes.
    void reconnect() { m_connection = std::make_unique<Connection>(Target(socket()), std::stop_token()); }
    Connection& connection() { return *m_connection; }
    ServerInfo info() { return parseInfo(run({"INFO", "everything"}).text()); }
    Bytes infoField(const Bytes& name);

    void fill(const Fill& keys, const std::function<bool(BytesView)>& belongsHere = {});
    void put(const Bytes& key, int idle, const Bytes& value = "some text");
    /// Neither of these touches an idle time.
    std::vector<Bytes> keys(const Bytes& prefix = {});
    int count(const Bytes& prefix = {}) { return static_cast<int>(keys(prefix).size()); }
    /// Until the server says that the key has gone unused for that long.
    void awaitIdle(const Bytes& key, int seconds);
    qint64 memoryUsage(const Bytes& prefix);

    /// Gives a key that exists another idle time, and keeps its value and TTL.
    void age(const Bytes& key, int idle);
    void fillUsual();
    /// Waits until this server has everything from `primary`.
    void replicate(TestServer& primary);
    void awaitSync(TestServer& primary);

private:
    Bytes dumped(const Bytes& value);
    /// A name that this server serves, in a cluster too.
    Bytes scratchKey();

    quint16 m_port;
    PrivateServer m_process;
    std::unique_ptr<Connection> m_connection;
};

/// Reads prefix0 … over and over, until it is destroyed.
class Traffic {
public:
    Traffic(const Target& target, const Bytes& prefix, int count = 50);

private:
    std::atomic<bool> m_started = false;
    std::jthread m_thread;
};

/// Reads pages that were never written and stores them, as a crawler makes a site do, until it is destroyed.
class ColdScan {
public:
    explicit ColdScan(const Target& target, const Bytes& prefix = "frag:v1:cold:", int pages = 200'000);

private:
    Job<> m_job;
};

} // namespace tidemark
