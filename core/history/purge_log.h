#pragma once

#include "core/connection/target.h"
#include "core/purge/report.h"
#include "core/sizing/live_sizing.h"

// The purges of one connection, by either program, in an SQLite file. It holds versions and the
// names of families, but no key names.
// Each call opens the file for itself, so any thread may make it. A damaged or newer file is left alone.
namespace tidemark {

struct PurgeLog {
    std::vector<Report> entries; ///< newest first; the file does not keep what was spared, or why one ended early

    /// Does nothing with a purge that removed nothing.
    void add(const Report& report);
    /// Those purged under the same layouts in the last 30 days. Format 1's are of the first layout, in this database.
    void addLargestTo(Past& past, const Scheme& scheme, int database) const;
    /// "3 purges have removed 120,000 keys and 650 MB."
    [[nodiscard]] QString totalText() const;
};

/// A name that has no history yet starts with a copy of its address's.
QString historyPath(const Target& target);

Result<PurgeLog> readPurgeLog(const QString& path);
Result<void> appendToPurgeLog(const QString& path, const Report& report);

} // namespace tidemark
