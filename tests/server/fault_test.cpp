#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

#include <csignal>
#include <random>

using namespace tidemark;

namespace {

/// The whole purge sends about 1 MB, mostly for its check, so half of the fuses burn only from the first UNLINK.
class Fuse {
public:
    explicit Fuse(int seed)
        : m_isLit(seed % 2 == 0),
          m_bytesLeft(static_cast<std::int64_t>(std::mt19937(seed)() % (m_isLit ? 1'100'000 : 100'000))) {}

    /// True once.
    bool blowsAt(BytesView sent) {
        m_isLit = m_isLit || sent.contains("UNLINK");
        return m_isLit && std::exchange(m_bytesLeft, m_bytesLeft - std::ssize(sent)) >= 0 && m_bytesLeft < 0;
    }

private:
    bool m_isLit;
    std::int64_t m_bytesLeft;
};

} // namespace

/// Kills the program, the link or the server at a seeded moment of a purge. TIDEMARK_FAULT_RUNS sets how many.
class FaultTest : public QObject {
    Q_OBJECT
    ScratchHome m_home;

private slots:
    void nothingIsLostAndASecondRunFinishes() {
        enum Victim { Program, Link, Process };
        constexpr int dead = 3000;
        const int runs = std::max(24, qEnvironmentVariableIntValue("TIDEMARK_FAULT_RUNS"));
        int halfDone = 0;
        for (int seed = 0; seed < runs; ++seed) {
            const QTemporaryDir data;
            // Replaying the append-only file brings back the keys, their idle times, and every deletion that was
            // confirmed.
            const QStringList settings{"appendonly yes", "appendfsync no", "dir " + data.path()};
            auto server = std::make_unique<TestServer>(settings);
            server->fill({.prefix = "frag:v1:", .count = dead, .idle = 3600, .valueBytes = 10});
            for (const Fill& keys : {Fill{"frag:v10:", 500}, {"frag:v1:lock:", 50, 3600}, {"session:", 500, 9000}})
                server->fill(keys);
            const auto spared = [&] {
                std::vector<Bytes> keys = server->keys();
                std::erase_if(keys, [](const Bytes& key) {
                    return key.starts_with("frag:v1:") && !key.starts_with("frag:v1:lock:");
                });
                return keys;
            };
            const std::vector<Bytes> before = spared();

            Fuse fuse(seed);
            const auto victim = static_cast<Victim>(seed % 3);
            std::atomic<qint64> process = victim == Process ? server->processId() : 0;
            std::optional<Relay> link;
            link.emplace(server->port(), Relay::Options{.tap = [&](BytesView sent) {
                             if (!fuse.blowsAt(sent))
                                 return;
                             if (victim == Link)
                                 link->cut();
                             else if (process > 0)
                                 kill(static_cast<pid_t>(process), SIGKILL);
                         }});
            Cli first(purgeArguments(link->address()));
            if (victim == Program)
                process = first.processId();
            const CliResult result = first.finish();
            link.reset();
            if (victim == Process) {
                server.reset();
                server = std::make_unique<TestServer>(settings);
            }

            const QString context = QString("seed %1: %2").arg(seed).arg(result.out);
            const int gone = dead + static_cast<int>(before.size()) - server->count();
            QVERIFY2(spared() == before, qPrintable(context));
            QVERIFY2(result["removed_keys"].toInt() <= gone, qPrintable(context));
            QVERIFY2(gone == dead || (result.status != 0 && result["complete"] != true), qPrintable(context));
            QVERIFY2(purge(server->address()).status == 0 && server->keys() == before, qPrintable(context));
            halfDone += gone > 0 && gone < dead ? 1 : 0;
        }
        qInfo("%d of %d purges were cut off while deleting", halfDone, runs);
        QVERIFY(halfDone >= runs / 8);
    }
};

QTEST_GUILESS_MAIN(FaultTest)
#include "fault_test.moc"
