#pragma once

#include "core/model/picture.h"
#include "core/monitor/happening.h"

namespace tidemark {

/// Decides when to purge with nobody there. It only ever orders the plain purge of what a picture calls dead, under
/// accepted layouts, and the check and the policy decide the rest. No I/O.
class AutoPurge {
public:
    explicit AutoPurge(bool allDatabases) : m_allDatabases(allDatabases) {}

    /// Of each picture that is newer than the last purge. Tells of the generations that have come back.
    std::vector<Happening> follow(const Picture& picture, double now);
    /// What to purge now, if anything.
    std::optional<Order> next(const Picture& picture, double now);
    void noteOutcome(const Order& order, const Report& report, double now);

private:
    struct Record {
        enum class Stage { Present, Purged, Gone, Returned };

        Stage stage = Stage::Present;
        double since = 0;  ///< of the stage
        double bornAt = 0; ///< when it was first seen
        double seenAt = 0;
        double notBefore = 0;
        double backOff = 0;
    };

    [[nodiscard]] bool hasNewSuccessor(const Picture& picture, const Generation& generation, double since) const;

    bool m_allDatabases;
    std::map<GenerationId, Record> m_records;
    std::map<int, Rules> m_rules; ///< by database, as they last were
};

} // namespace tidemark
