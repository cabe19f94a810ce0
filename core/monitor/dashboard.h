#pragma once

#include "core/base/progress.h"
#include "core/discovery/discovery.h"
#include "core/health/deploy_watch.h"
#include "core/health/findings.h"
#include "core/history/purge_log.h"
#include "core/history/timeline.h"
#include "core/monitor/watch.h"

namespace tidemark {

/// Everything that there is to show about one connection. Owned by its session's thread.
struct Dashboard {
    QString name;
    QString colour;
    bool readOnly = false;
    bool isAmongSeveral = false; ///< saved servers
    int database = 0;            ///< the address's
    Rules rules;                 ///< in that one

    Snapshot snapshot;
    bool stale = false; ///< the picture is no longer being renewed
    Timeline timeline;
    std::optional<Forecast> forecast;
    Past past;
    std::optional<DeployWatch> deploy;
    std::vector<Finding> findings;
    std::vector<Proposal> proposals; ///< those of the address's database first

    std::shared_ptr<const Inventory> inventory; ///< null until the first
    std::optional<double> stocktaking;          ///< how far the next one is
    QString inventoryProblem;

    bool isCheckedAhead = false; ///< all that the plan would remove
    std::optional<Progress> purging;
    std::optional<Report> report; ///< of a purge that has just ended
    std::uint64_t recountAfterPurge = 0;
    PurgeLog log;
    QString notice; ///< a problem with Tidemark's own files, which stops nothing

    [[nodiscard]] const Picture* picture() const { return snapshot.picture.get(); }
    /// The picture is older than what the last purge has done and learnt.
    [[nodiscard]] bool lagsBehindPurge() const { return snapshot.recounts < recountAfterPurge; }
    [[nodiscard]] bool canChangeServer() const { return picture() != nullptr && !readOnly && !stale; }
};

} // namespace tidemark
