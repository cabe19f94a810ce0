#pragma once

#include "core/base/wait.h"
#include "tests/support/cli.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

// The parts of the benchmark, and what they share.
namespace tidemark::bench {

constexpr double vpn = 0.03;

void pictures();
void purges();
void cluster();
void busyServer();
void fullServer();
void watching();
void window();
void margins();
void oddInputs();
void families();
void profile();
void keys();
void links();
void scale();
void unattended();
void soak();
void night();

void print(const QString& what, const QString& figures);
QString seconds(double value);
QString times(double ratio);

double timeOf(const std::function<void()>& work);
double medianOf(int runs, const std::function<double()>& measure);
/// Times the whole command, and throws if it fails.
double timeCli(const QStringList& arguments);

/// The peak memory of the whole command in MB, with its `time`.
double peakOfCli(const QStringList& arguments, double& time);
/// The longest time in which the window's thread could not have answered a click.
double longestStall(const std::function<bool()>& over);

/// Where a key goes: the one server, or its node in a cluster.
using Route = std::function<TestServer&(BytesView key)>;
/// Strings of log-normal sizes. `name` gives the key for each number.
void load(const Route& route, int count, const std::function<Bytes(int)>& name, double meanBytes, double sigma = 1);
void load(const Route& route, const Bytes& prefix, int count, double meanBytes = 400);
Route to(TestServer& server);

/// The reference workload: 35% in each of two old generations, 20% in v3, and 10% other keys.
void loadReference(const Route& route, int keys, double meanBytes = 400);
/// Writes v1 and v2 again, and leaves them idle for long enough that purgeOf() finds them dead.
void loadDead(const Route& route, int keys, double meanBytes = 400);
QStringList purgeOf(const QString& address);

/// What people write by hand, one call at a time: SCAN with MATCH and COUNT 1000, filter, UNLINK.
void usualLoop(const Target& target);

/// Sets the limit a little under what the server holds.
void refuseWrites(TestServer& server);
/// Seconds from the click.
struct Relief {
    double accepted = 0;
    double done = 0;
};
/// Has the server refuse writes, opens the window on it, and clicks once the check has been made.
Relief clickWhenChecked(TestServer& server, const Target& through);

/// Another client that sends a PING each millisecond.
class Bystander {
public:
    explicit Bystander(quint16 port);
    /// Stops it, and gives the 99th percentile of its round trips.
    double p99();

private:
    std::vector<double> m_latencies;
    std::jthread m_thread;
};

/// From /proc.
double cpuSeconds(qint64 process);
/// `field` is VmHWM for the peak, or RssAnon for the present heap and stacks, without the files that the system may
/// drop.
double megabytes(qint64 process, const QString& field = "VmHWM");

/// The real window, as a process of its own with no display.
class WindowProcess {
public:
    explicit WindowProcess(const QStringList& arguments);
    ~WindowProcess();
    Q_DISABLE_COPY_MOVE(WindowProcess)

    /// Seconds from its start until its log says that it has painted "the frame" or "figures".
    double secondsUntilPainted(const QByteArray& what);
    [[nodiscard]] qint64 id() const { return m_process.processId(); }

private:
    ScratchHome m_home;
    double m_start;
    QProcess m_process;
};

} // namespace tidemark::bench
