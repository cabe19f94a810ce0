#include "core/monitor/auto_purge.h"
#include "tests/support/keyspace.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

/// Generations that followed one another, an hour each, with the last in use.
Picture serving(const std::vector<Bytes>& versions, bool accepted = true) {
    std::vector<SimulatedKey> keys;
    for (std::size_t i = 0; i < versions.size(); ++i)
        for (int page = 0; page < 100; ++page)
            keys.push_back({"frag:" + versions[i] + ":page:" + std::to_string(page),
                            static_cast<double>(versions.size() - 1 - i) * 3600 + page * 30});
    return pictureOf(keys, {.accepted = accepted});
}

struct Night {
    /// What it would purge, as it sees this picture.
    QString see(const Picture& picture, double later = 1) {
        now += later;
        returns += purger.follow(picture, now).size();
        order = purger.next(picture, now);
        QStringList versions;
        for (const GenerationId& id : order ? *order->only : std::set<GenerationId>())
            versions << printable(id.version);
        return versions.join(' ');
    }

    void end(Report::End how) {
        Report report{.end = how};
        for (const GenerationId& id : how == Report::End::Done ? *order->only : std::set<GenerationId>())
            report.purged.push_back({.id = id, .keys = 100});
        purger.noteOutcome(*order, report, now);
    }

    AutoPurge purger{false};
    std::optional<Order> order;
    std::size_t returns = 0;
    double now = 1000;
};

} // namespace

/// When to purge with nobody there.
class AutoPurgeTest : public QObject {
    Q_OBJECT

private slots:
    void onlyThePlainPurgeUnderAnAcceptedLayout() {
        Night night;
        QCOMPARE(night.see(serving({"v1", "v2"}, false)), "");
        QCOMPARE(night.see(serving({"v1", "v2"})), "v1");
        QCOMPARE(night.order->kind, Order::Kind::Dead);
    }

    void oneThatComesBackWaitsForANewVersion() {
        Night night;
        QCOMPARE(night.see(serving({"v1", "v2"})), "v1");
        night.end(Report::End::Done);
        QCOMPARE(night.see(serving({"v2"})), "");
        for (int hour = 0; hour < 5; ++hour)
            QCOMPARE(night.see(serving({"v1", "v2"}), 3600), "");
        QCOMPARE(night.returns, 1U);
        QCOMPARE(night.see(serving({"v1", "v2", "v3"})), "v1 v2");
    }

    void aRefusalIsTriedAgainEverMoreSeldom() {
        Night night;
        const Picture picture = serving({"v1", "v2"});
        int attempts = 0;
        for (int step = 0; step < 3600; ++step) {
            if (night.see(picture).isEmpty())
                continue;
            ++attempts;
            night.end(Report::End::Refused);
        }
        QCOMPARE(attempts, 9);
        QCOMPARE(night.see(serving({"v1", "v2", "v3"})), "v2");
    }
};

QTEST_GUILESS_MAIN(AutoPurgeTest)
#include "auto_purge_test.moc"
