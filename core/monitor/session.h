#pragma once

#include "core/history/recorder.h"
#include "core/monitor/alarm.h"
#include "core/monitor/dashboard.h"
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
    Session(const SavedConnection& connection, Storage storage, const RulesEdit& adjust);

    [[nodiscard]] const Dashboard& dashboard() const { return m_dashboard; }

    void startWatching();
    void editRules(const RulesEdit& edit) { editRulesIn(m_target.database, edit); }
    void editRulesIn(int database, const RulesEdit& edit);
    void purge(const Order& order);
    void cancelPurge() { m_purge.cancel(); }
    void dismissReport();
    void applyLimit(std::int64_t bytes, bool save);

signals:
    void changed();
    void progressed();
    /// Each time that the server answers.
    void reached();
    void alarmed(const tidemark::Finding& finding);
    void limitChanged(const tidemark::LimitChange& change);
    /// The first attempt to connect failed.
    void unreachable(const QString& sentence, const tidemark::WayIn& wayIn);

private:
    struct PurgeOutcome {
        Report report;
        std::map<int, Evidence> evidence;
        QString notice;
    };

    void collect();
    void adoptRules(const Result<void>& stored);
    void takeSnapshot(Snapshot snapshot);
    void takeOutcome(PurgeOutcome outcome);
    void openHistory();
    bool collectHistory();
    void searchForLayouts(const Picture& picture);
    void takeProposals(int database, std::vector<Proposal> proposals);

    Target m_target;
    QString m_historyPath; ///< empty if nothing is stored
    Dashboard m_dashboard;
    double m_lastHeard = 0;
    double m_lastRefresh = 0;
    std::optional<double> m_reportUntil;

    QString m_historyProblem;
    QString m_settingsProblem;
    std::map<int, std::shared_ptr<const std::vector<SampledKey>>> m_searched; ///< for layouts, by database
    int m_searching = 0;
    Alarm m_alarm;
    QTimer m_timer;

    RuleShelf m_rules;
    Mailbox<Progress> m_progress;

    std::optional<Recorder> m_recorder;
    std::optional<Watch> m_watch;
    Job<std::vector<Proposal>> m_search;
    Job<LimitChange> m_limit;
    Job<PurgeOutcome> m_purge;
};

} // namespace tidemark
