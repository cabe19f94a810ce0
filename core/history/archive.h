#pragma once

#include "core/history/purge_log.h"
#include "core/history/timeline.h"

// A connection's samples, events and generation sizes in its history file, by the layouts that they were seen under.
// Versions and the names of families are stored, but no key names or prefixes.
// Any thread may call these.
namespace tidemark {

/// A point of the timeline, with its layers by generation. One with no version is the rest of another database.
struct ArchivedPoint {
    Timeline::Point point;
    std::vector<std::pair<GenerationId, double>> generations;
};

struct Archive {
    std::vector<ArchivedPoint> points; ///< oldest first
    std::vector<Event> events;
    Past past;

    [[nodiscard]] bool isEmpty() const { return points.empty() && events.empty() && past.largest.empty(); }
};

Result<Archive> readArchive(const QString& path, const Scheme& scheme, int databaseNumber = 0, double samplesSince = 0);
/// All of it, or none. What another program has just stored is not stored again.
Result<void> appendToArchive(const QString& path, const Scheme& scheme, const Archive& more);
/// Thins samples by their age, keeping peaks and gaps, and drops what is over 30 days old.
Result<void> thinArchive(const QString& path, double unixNow);

/// Reads only that part of the archive.
Result<Past> readPast(const QString& path, const Scheme& scheme, int databaseNumber = 0);

} // namespace tidemark
