#pragma once

#include "app/cli/exit_status.h"
#include "app/cli/subject.h"
#include "app/options.h"
#include "core/census/observe.h"

// The verbs of tidemark-cli, one to a file. Each returns the exit status, and may throw like any job.
namespace tidemark {

enum class StatusFormat { Usual, Prometheus, Markdown };

struct PurgeOptions {
    bool dryRun = false;
    bool yes = false;
    bool allDatabases = false;
    std::optional<Bytes> wait, allBut;
    std::vector<Bytes> force;
    std::vector<Bytes> currents; ///< as given on this command line
    // With a glob it is a sweep.
    std::optional<Bytes> match, unusedFor;
    std::vector<Bytes> except;
    bool withoutTtl = false;
};

struct SizeOptions {
    std::optional<Bytes> keys, keySize, other, generations, headroom, deploysPerDay, ttl, to;
    bool apply = false;
    bool noSave = false;
};

struct WatchOptions {
    std::vector<Bytes> targets;
    bool purge = false;
    bool allDatabases = false;
    std::optional<Bytes> metrics;
};

struct ConnectionOptions {
    std::optional<Bytes> name;
    bool replace = false;
    bool noBackground = false;
};

int runWatch(Console& console, const SharedOptions& shared, const WatchOptions& options);
int listConnections(Console& console);
int addConnection(Console& console, const SharedOptions& shared, const ConnectionOptions& options);
int removeConnection(Console& console, const ConnectionOptions& options);
int runStatus(Console& console, const Subject& subject, Effort effort, StatusFormat format = StatusFormat::Usual);
/// Follows the monitoring-plugin convention: 0 ok, 1 warning, 2 critical, 3 unknown.
int runCheck(Console& console, const Subject& subject);
int runPurge(Console& console, const Subject& subject, const PurgeOptions& options);
/// Works without a server if `live` is false.
int runSize(Console& console, const Subject& subject, bool live, const SizeOptions& options);
int runKeys(Console& console, const Subject& subject, Effort effort, const std::optional<Bytes>& glob);
int runLayouts(Console& console, const Subject& subject);
int runDemo(Console& console);

} // namespace tidemark
