#pragma once

#include <QString>

#include <cstdint>
#include <functional>

namespace tidemark {

struct Progress {
    enum class Step { Measuring, Checking, Deleting, Waiting, AwaitingFork };

    Step step = Step::Measuring;
    std::int64_t done = 0; ///< keys, or seconds while waiting
    std::int64_t total = 0;

    [[nodiscard]] double ratio() const {
        return total > 0 ? std::min(1.0, static_cast<double>(done) / static_cast<double>(total)) : 0;
    }
};

/// "Checking 12,000 of 45,000 keys"
QString progressText(const Progress& progress);

/// Called often, on the job's thread.
using ProgressSink = std::function<void(const Progress&)>;

} // namespace tidemark
