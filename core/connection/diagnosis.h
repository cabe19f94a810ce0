#pragma once

#include "core/connection/link_failure.h"

#include <stop_token>

namespace tidemark {

/// The result of testing a connection, step by step, up to the first that failed.
struct Diagnosis {
    struct Step {
        enum class Outcome { Passed, Limited, Failed };

        QString name;
        Outcome outcome = Outcome::Passed;
        QString detail;
    };

    std::vector<Step> steps;
    WayIn wayIn;
};

/// Connects, and tries each command that watching needs. Changes nothing. Blocks, and throws only Cancelled.
Diagnosis diagnose(const Target& target, const std::stop_token& stop);

} // namespace tidemark
