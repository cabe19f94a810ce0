#pragma once

#include "core/purge/check_ahead.h"
#include "core/purge/deletion.h"

namespace tidemark {

struct PurgeRequest {
    Target target;
    RulesSource rules;
    Order order;
    Recalled recalled;
    std::shared_ptr<OwnReads> ownReads = std::make_shared<OwnReads>();
    ProgressSink progress = [](const Progress&) {};
    /// Is used in place of a new check, for the generations that it covers, if it still stands.
    CheckAhead* checked = nullptr;
    /// Sees the result of the check, on the job's thread, even if the plan is a refusal.
    std::function<void(const Check&)> inspect = [](const Check&) {};
    /// Is told what each check and the deletion have seen of the keys' use.
    std::function<void(const Evidence&)> learn = [](const Evidence&) {};
    /// Is then asked about any other plan. Returning false ends the purge with nothing deleted.
    std::function<bool(const Check&)> approve = [](const Check&) { return true; };
};

/// Check, delete, report: the one purge of both programs. Blocks, and never throws; the report says how it ended.
Report purge(PurgeRequest request, const std::stop_token& stop);

/// One database after another. A refusal in one does not stop the next.
Report purgeEach(const std::vector<PurgeRequest>& requests, const std::stop_token& stop);

} // namespace tidemark
