#pragma once

#include "app/cli/subject.h"
#include "core/census/observe.h"

// The verbs of tidemark-cli, one to a file. Each returns the exit status, and may throw like any job.
namespace tidemark {

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitRefused = 3;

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
