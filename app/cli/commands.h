#pragma once

#include "app/cli/console.h"
#include "app/options.h"
#include "core/census/observe.h"
#include "core/history/purge_log.h"

// The verbs of tidemark-cli, one to a file. Each returns the exit status, and may throw like any job.
namespace tidemark {

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitRefused = 3;

/// The server that a command is about, with its saved rules and the options on top.
struct Subject {
    Target target;
    Rules rules;
    QString historyPath; ///< empty if nothing is to be stored

    /// An unreadable log is told about, and stops nothing.
    [[nodiscard]] PurgeLog purgeLog(Console& console) const;
};

struct PurgeOptions {
    bool dryRun = false;
    bool yes = false;
    std::optional<Bytes> wait, allBut;
    std::vector<Bytes> force;
};

struct SizeOptions {
    std::optional<Bytes> keys, keySize, other, generations, headroom, deploysPerDay, ttl, to;
    bool apply = false;
    bool noSave = false;
};

int runStatus(Console& console, const Subject& subject, Effort effort);
int runPurge(Console& console, const Subject& subject, const PurgeOptions& options);
/// Works without a server if `live` is false.
int runSize(Console& console, const Subject& subject, bool live, const SizeOptions& options);
int runLayouts(Console& console, const Subject& subject);
int runDemo(Console& console);

} // namespace tidemark
