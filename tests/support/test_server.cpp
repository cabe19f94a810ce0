#include "tests/support/test_server.h"

#include "core/base/failure.h"
#include "core/base/wait.h"
#include "tests/support/test.h"

#include <QRandomGenerator>
#include <QTcpServer>

#include <set>

namespace tidemark {

namespace {

bool isSentinel(const QStringList& settings) {
    return settings.join(' ').contains("sentinel monitor");
}

QStringList configurationOf(const QStringList& settings, quint16 port) {
    return QStringList{"bind 127.0.0.1", QString("port %1").arg(port), "rdbcompression no",
                       "repl-diskless-sync-delay 0"} +
           settings;
}

constexpr int portsInABlock = 500;

/// Tests run side by side, and a port stays free until its server is up. So each program has a block of its own, which
/// it holds by listening on the first.
int claimPorts() {
    static auto* const claim = new QTcpServer;
    // Below the range that the system hands out to clients, and with room for a cluster's bus port 10,000 above.
    waitFor([] {
        const int block = QRandomGenerator::system()->bounded(20);
        return claim->isListening() ||
               claim->listen(QHostAddress::LocalHost, static_cast<quint16>(11'000 + block * portsInABlock));
    });
    return claim->serverPort();
}

} // namespace

quint16 freePort() {
    static const int first = claimPorts();
    static std::atomic<int> taken;
    for (;;) {
        const auto port = static_cast<quint16>(first + ++taken % portsInABlock);
        if (QTcpServer().listen(QHostAddress::LocalHost, port) &&
            QTcpServer().listen(QHostAddress::LocalHost, port + 10'000))
            return port;
    }
}

TestServer::TestServer(const QStringList& settings, quint16 port)
    : m_port(port),
      m_process(configurationOf(settings, port), isSentinel(settings) ? QStringList{"--sentinel"} : QStringList()) {
    Target target = m_process.target();
    for (const QString& setting : settings)
        if (setting.startsWith("requirepass "))
            target.password = setting.section(' ', 1).remove('"').toStdString();
    waitFor([&] {
        try {
            m_connection = std::make_unique<Connection>(target, std::stop_token(), 60);
            return true;
        } catch (const Failure&) {
            if (const QByteArray log = readFile(folder() + "/redis.log"); log.contains("Failed listening"))
                throw std::runtime_error("the server did not start: " + log.toStdString());
            return false;
        }
    });
}

qint64 TestServer::processId() {
    return std::stoll(infoField("process_id"));
}

Reply TestServer::run(std::initializer_list<BytesView> command) {
    Reply reply = m_connection->ask(command);
    if (reply.isError())
        throw std::runtime_error(Bytes(*command.begin()) + ": " + Bytes(reply.text()));
    return reply;
}

Bytes TestServer::infoField(const Bytes& name) {
    const Bytes text(run({"INFO", "everything"}).text());
    const std::size_t line = text.find('\n' + name + ':');
    const std::size_t start = line + name.size() + 2;
    return line == Bytes::npos ? Bytes() : text.substr(start, text.find('\r', start) - start);
}

Bytes TestServer::scratchKey() {
    for (Bytes key = "scratch";; key += '+')
        if (!m_connection->ask({"DEL", key}).text().starts_with("MOVED"))
            return key;
}

Bytes TestServer::dumped(const Bytes& value) {
    const Bytes key = scratchKey();
    run({"SET", key, value});
    Bytes payload(run({"DUMP", key}).text());
    run({"DEL", key});
    return payload;
}

void TestServer::fill(const Fill& keys, const std::function<bool(BytesView)>& belongsHere) {
    constexpr int batch = 500;
    const Bytes payload = dumped(Bytes(keys.valueBytes, 'x'));
    const Bytes ttl = std::to_string(keys.ttl * 1000LL);
    for (int first = 0; first < keys.count; first += batch) {
        Commands commands;
        for (int i = first; i < std::min(keys.count, first + batch); ++i)
            if (const Bytes key = keys.prefix + std::to_string(i); !belongsHere || belongsHere(key))
                commands.add({"RESTORE", key, ttl, payload, "REPLACE", keys.counter ? "FREQ" : "IDLETIME",
                              std::to_string(keys.counter.value_or(keys.idle))});
        for (const Reply& reply : m_connection->call(commands))
            if (reply.isError())
                reply.fail("RESTORE");
    }
}

void TestServer::put(const Bytes& key, int idle, const Bytes& value) {
    run({"RESTORE", key, "86400000", dumped(value), "REPLACE", "IDLETIME", std::to_string(idle)});
}

void TestServer::age(const Bytes& key, int idle) {
    const std::int64_t ttl = std::max<std::int64_t>(0, run({"PTTL", key}).integer().value());
    run({"RESTORE", key, std::to_string(ttl), run({"DUMP", key}).text(), "REPLACE", "IDLETIME", std::to_string(idle)});
}

std::vector<Bytes> TestServer::keys(const Bytes& prefix) {
    std::set<Bytes> found;
    for (std::uint64_t cursor = 0;;) {
        const Reply reply = run({"SCAN", std::to_string(cursor), "COUNT", "5000"});
        const Reply::Page page = reply.page().value();
        for (const BytesView key : page.keys)
            if (key.starts_with(prefix))
                found.emplace(key);
        cursor = page.cursor;
        if (cursor == 0)
            return {found.begin(), found.end()};
    }
}

void TestServer::awaitIdle(const Bytes& key, int seconds) {
    waitFor([&] { return run({"OBJECT", "IDLETIME", key}).integer() >= seconds; });
}

qint64 TestServer::memoryUsage(const Bytes& prefix) {
    Commands commands;
    for (const Bytes& key : keys(prefix))
        commands.add({"MEMORY", "USAGE", key, "SAMPLES", "0"});
    qint64 bytes = 0;
    for (const Reply& reply : m_connection->call(commands))
        bytes += reply.integer().value();
    return bytes;
}

std::vector<Fill> usualKeys() {
    return {{"frag:v1:", 300, 7200}, {"frag:v2:", 200, 3600}, {"frag:v3:", 100, 0}, {"session:", 20, 9000}};
}

void TestServer::fillUsual() {
    for (const Fill& keys : usualKeys())
        fill(keys);
}

void TestServer::replicate(TestServer& primary) {
    run({"REPLICAOF", "127.0.0.1", std::to_string(primary.port())});
    awaitSync(primary);
}

void TestServer::awaitSync(TestServer& primary) {
    waitFor([&] { return infoField("master_link_status") == "up" && primary.infoField("slave0").contains("online"); });
    // The primary starts to stream only after the replica's first acknowledgement.
    primary.dumped("a write");
    primary.run({"WAIT", "1", "10000"});
    waitFor([&] { return !primary.info().isForking; }); // it can notice the end of the sync a little late
}

Traffic::Traffic(const Target& target, const Bytes& prefix, int count)
    : m_thread([this, target, prefix, count](const std::stop_token& stop) {
          Commands reads;
          for (int i = 0; i < count; ++i)
              reads.add({"GET", prefix + std::to_string(i)});
          try {
              Connection connection(target, stop);
              for (const double end = clockNow() + 600; clockNow() < end; waitFor(0.05, stop)) {
                  connection.call(reads);
                  m_started = true;
              }
          } catch (const std::exception&) {
              return; // stopped, or the test took the server away
          }
      }) {
    waitFor([this] { return m_started.load(); });
}

ColdScan::ColdScan(const Target& target, const Bytes& prefix, int pages) {
    m_job.start([=](const std::stop_token& stop) {
        Connection connection(target, stop);
        const Bytes value(5000, 'x');
        for (int page = 0; page < 200'000; waitFor(0.005, stop)) {
            Commands commands;
            for (const int end = page + 10; page < end; ++page) {
                commands.add({"GET", prefix + std::to_string(page % pages)});
                commands.add({"SET", prefix + std::to_string(page % pages), value, "EX", "3600"});
            }
            connection.call(commands);
        }
    });
}

} // namespace tidemark
