#pragma once

#include "core/model/picture.h"
#include "core/settings/saved_connection.h"

#include <QObject>

namespace tidemark {

/// All that a person can ask for. Widgets emit these, and the application carries them out.
class Requests : public QObject {
    Q_OBJECT

signals:
    void connectTo(const tidemark::SavedConnection& connection);
    void testConnection(const tidemark::SavedConnection& connection);
    void saveConnection(const tidemark::SavedConnection& connection);
    void forgetConnection(const tidemark::SavedConnection& connection);
    void setBackground(const tidemark::SavedConnection& connection, bool watched);
    void startDemo();
    void leave();

    void editRules(const tidemark::RulesEdit& edit);
    void editRulesIn(int database, const tidemark::RulesEdit& edit);
    void purge(const tidemark::Order& order);
    void acceptAndPurge(const std::map<int, tidemark::RulesEdit>& edits, const tidemark::Order& order);
    void plan(const tidemark::Order& order);
    void showKeyspace(bool shown);
    void cancelPurge();
    void dismissReport();
    void applyLimit(std::int64_t bytes, bool save);

    void deploy();
    void rollBack();
    void pause(bool paused);
    void switchPolicy(const tidemark::Bytes& policy);
    void scanColdKeys();

    // These are for the window itself.
    void copySummary();
    void saveChart();
    void openManual();
    void openLayoutEditor();
    void openRules();
    void openSizing();
    void openFindings();
    void openOverview();
    void openKeyspace();
    void chooseServer();
    /// With an order of another kind than the plain purge, that is what follows the acceptance.
    void reviewLayouts(const tidemark::Order& order);
    void confirmSweep(const tidemark::Order& order);
    void confirmPurge(const tidemark::Order& order);
    void askWhichIsDeployed();
    /// With no family, about the first whose keys are waiting.
    void askAboutTtl(const std::optional<tidemark::Family>& family);
};

} // namespace tidemark
