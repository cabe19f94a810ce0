#pragma once

#include "core/history/recorder.h"
#include "core/monitor/alarm.h"
#include "core/monitor/auto_purge.h"
#include "core/monitor/dashboard.h"
#include "core/monitor/purger.h"
#include "core/monitor/stocktaker.h"
#include "core/purge/purge.h"
#include "core/settings/rule_shelf.h"
#include "core/sizing/new_limit.h"

#include <QTimer>

namespace tidemark {

/// The live view of one connection: its watch, jobs and alarm, and the dashboard that they fill. Lives on a thread
/// with an event loop, and collects from its jobs on a timer. Destroying it cancels them all.
class Session : public QObject {
    Q_OBJECT

public:
    enum class Storage { Kept, None };

    /// `adjust` applies the command line's options to the saved rules, without their being saved in turn.
    Session(const SavedConnection& connection, Storage storage, const RulesEdit& adjust,
            Attention attention = Attention::OnScreen);

    [[nodiscard]] const Dashboard& dashboard() const { return m_dashboard; }

    void startWatching();
    void purgeByItself(bool allDatabases) { m_autoPurge.emplace(allDatabases); }
    /// Then whatever deletes says which server it is for.
    void setAmongSeveral(bool several) { m_dashboard.isAmongSeveral = several; }
    void editRules(const RulesEdit& edit) { editRulesIn(m_target.database, edit); }
    void editRulesIn(int database, const RulesEdit& edit);
    void purge(const Order& order);
    /// Changes the rules of some databases, and purges under the new ones without waiting for a picture of them.
    void acceptAndPurge(const std::map<int, RulesEdit>& edits, const Order& order);
    /// Checks every key and deletes nothing. The answer is `planned`; asking again drops the last question.
    void plan(const Order& order);
    void showKeyspace(bool shown);
    void cancelPurge() { m_purge.cancel(); }
    void dismissReport();
    void applyLimit(std::int64_t bytes, bool save);

signals:
    void changed();
    void progressed();
    /// Each time that the server answers.
    void reached();
    void happened(const tidemark::Happening& happening);
    /// If the check failed, that is its refusal.
    void planned(const tidemark::Plan& plan);
    void limitChanged(const tidemark::LimitChange& change);
    /// The first attempt to connect failed. Off screen it goes on trying, and says so by `happened`.
    void unreachable(const QString& sentence, const tidemark::WayIn& wayIn);

private:
    void collect();
    void adoptRules(const Result<void>& stored);
    void takeSnapshot(Snapshot snapshot);
    void takeTrouble(Snapshot snapshot);
    void tell(const std::vector<Happening>& happenings);
    void purgeIfDue(const Picture& picture);
    void checkAheadIfDue(const Picture& picture);
    void takeOutcome(const Purger::Outcome& outcome);
    void openHistory();
    bool collectPurge();
    bool collectHistory();
    bool collectInventory();
    void takeProposals(const Snapshot& snapshot);
    void followThePast(const Picture& picture);
    void findAgain();
    [[nodiscard]] Rules rulesInForce();
    [[nodiscard]] std::vector<PurgeRequest> requestsFor(const Order& order);
    void startPurge(std::vector<PurgeRequest> requests);

    Target m_target;
    Attention m_attention;
    QString m_historyPath; ///< empty if nothing is stored
    Dashboard m_dashboard;
    double m_lastHeard = 0;
    double m_lastRefresh = 0;
    bool m_hasPurged = false;
    std::optional<double> m_reportUntil;

    QString m_historyProblem;
    QString m_settingsProblem;
    std::vector<Layout> m_proposed; ///< that the address's database is looked at by, until one is accepted
    double m_pastEvidence = 0;      ///< how many keys the reconstruction rests on
    Alarm m_alarm;
    std::optional<AutoPurge> m_autoPurge;
    std::map<BytesView, double> m_noticed; ///< when each finding that hinders purging last held
    QTimer m_timer;

    RuleShelf m_rules;
    Mailbox<Progress> m_progress;
    Mailbox<std::shared_ptr<const Picture>> m_looked; ///< the latest, for jobs that go by its rules

    std::optional<Recorder> m_recorder;
    std::optional<Watch> m_watch;
    std::optional<Stocktaker> m_stocktaker;
    Job<Plan> m_plan;
    Job<LimitChange> m_limit;
    Purger m_purge;
};

} // namespace tidemark
