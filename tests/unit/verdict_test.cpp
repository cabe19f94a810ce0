#include "core/verdict/compose.h"
#include "tests/support/test.h"

#include <random>

using namespace tidemark;

namespace {

constexpr double now = 100'000;

void use(Usage& usage, std::size_t key, double at) {
    usage.noteUse(std::to_string(key), static_cast<NameHash>(key), at);
    usage.names.note(static_cast<NameHash>(key));
}

/// Each generation has twenty keys that were last used that many seconds ago.
Evidence idleFor(const std::map<Bytes, double>& idle) {
    Evidence evidence{.now = now};
    for (const auto& [version, seconds] : idle)
        for (int key = 0; key < 20; ++key)
            use(evidence.generations[{version}], key, now - seconds);
    return evidence;
}

Picture judged(const Evidence& evidence, const Rules& rules = {}) {
    Observation seen{.keyspace = {.evidence = evidence}};
    for (const auto& [id, usage] : evidence.generations)
        seen.keyspace.census[GroupId::of(id)].keys.value =
            std::max(1.0, static_cast<double>(usage.names.hashes().size()));
    return compose(seen, rules);
}

QString statesOf(const Evidence& evidence, const Rules& rules = {}) {
    QStringList states;
    for (const Generation& generation : judged(evidence, rules).generations)
        states << generation.name + '=' + stateId(generation.verdict.state);
    states.sort();
    return states.join(' ');
}

/// A server and an application over time. It knows when each key was truly used, and what the server would say.
class World {
public:
    static constexpr double quiet = 120;

    explicit World(unsigned seed) : m_random(seed) { deploy(); }

    void step() {
        const auto event = m_random() % 10;
        if (event < 2)
            deploy();
        else if (event == 2)
            m_serving = {anyVersion()}; // a rollback
        else if (event == 3)
            m_serving.insert(anyVersion()); // a canary or a straggler
        else if (event == 4)
            restart();
        else if (event == 5)
            touch(anyVersion(), 1);
        const double seconds = std::uniform_real_distribution(0.1, 300.0)(m_random);
        if (event == 6) { // a background save, in which the traffic goes on but leaves no trace
            serve(true);
            m_fork = std::max(m_fork, std::ceil(seconds));
        }
        m_time += seconds;
        if (event != 7)
            serve(event != 6);
    }

    [[nodiscard]] Evidence evidence() const {
        Evidence seen{.now = m_time, .forkSeconds = m_fork};
        for (const auto& [version, keys] : m_recorded)
            for (const auto& [key, at] : keys)
                use(seen.generations[{std::to_string(version)}], key, m_time - (std::floor(m_time) - std::floor(at)));
        return seen;
    }

    [[nodiscard]] bool usedWithinQuiet(int version) const { return m_time - m_used.at(version) < quiet; }

private:
    int anyVersion() { return 1 + static_cast<int>(m_random() % m_recorded.size()); }
    void deploy() {
        const int version = static_cast<int>(m_recorded.size()) + 1;
        m_serving = {version};
        touch(version, 1 + m_random() % 30);
    }
    void serve(bool recorded) {
        for (const int version : m_serving)
            touch(version, 1 + m_random() % 30, recorded);
    }
    void restart() {
        for (auto& [version, keys] : m_recorded)
            for (auto& [key, at] : keys)
                at = m_time;
        m_fork = 0;
    }
    void touch(int version, std::size_t keys, bool recorded = true) {
        m_used[version] = m_time;
        for (std::size_t i = 0; i < keys && recorded; ++i)
            m_recorded[version][m_random() % 25] = m_time;
    }

    std::mt19937 m_random;
    double m_time = 1000;
    double m_fork = 0;
    std::set<int> m_serving;
    std::map<int, double> m_used;
    std::map<int, std::map<std::size_t, double>> m_recorded;
};

} // namespace

class VerdictTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheThreeRules() {
        QCOMPARE(statesOf(idleFor({{"v1", 600}, {"v2", 60}, {"v3", 0}})), "v1=dead v2=live v3=current");
        QCOMPARE(statesOf(idleFor({{"v1", 0}, {"v2", 600}})), "v1=current v2=dead");
        QCOMPARE(statesOf(idleFor({{"v1", 0}, {"v2", 0}})), "v1=live v2=live");
        QCOMPARE(statesOf(idleFor({{"v1", 3650}, {"v2", 3600}})), "v1=unsure v2=current");
        QCOMPARE(statesOf(idleFor({{"v1", 3600}, {"v2", 3600}})), "v1=unsure v2=unsure");
        QCOMPARE(statesOf(idleFor({{"v1", 9000}})), "v1=current");
        QCOMPARE(statesOf(idleFor({{"v1", 120}, {"v2", 0}})), "v1=live v2=current");
        QCOMPARE(statesOf(idleFor({{"v1", 121}, {"v2", 0}})), "v1=dead v2=current");
    }

    void namesAndPinsOnlyEverSpare() {
        const Evidence evidence = idleFor({{"v1", 9000}, {"v2", 6000}, {"v3", 3000}});
        QCOMPARE(statesOf(evidence, {.pinned = {"v1"}}), "v1=pinned v2=dead v3=current");
        QCOMPARE(statesOf(evidence, {.current = {"v33"}}), "v1=dead v2=dead v3=current");
        QCOMPARE(statesOf(evidence, {.current = {"v2"}}), "v1=dead v2=current v3=unsure");
        QCOMPARE(judged(evidence, {.current = {"v2"}}).named("v2")->verdict.successor, "v3");
    }

    void keepsThePreviousOnesWarm() {
        const Evidence evidence = idleFor({{"v1", 9000}, {"v2", 3000}, {"v3", 6000}, {"v4", 0}});
        QCOMPARE(statesOf(evidence, {.keepPrevious = 1}), "v1=dead v2=pinned v3=dead v4=current");
        QCOMPARE(statesOf(evidence, {.current = {"v4"}, .keepPrevious = 2}), "v1=dead v2=pinned v3=pinned v4=current");
        QCOMPARE(statesOf(evidence, {.pinned = {"v2"}, .keepPrevious = 1}), "v1=dead v2=pinned v3=pinned v4=current");
        QCOMPARE(statesOf(evidence, {.current = {"v1"}, .keepPrevious = 1}), "v1=current v2=pinned v3=dead v4=pinned");
        Evidence stray = evidence;
        use(stray.generations[{"1234567"}], 99, now - 1000);
        QCOMPARE(judged(stray, {.keepPrevious = 1}).named("v2")->verdict.state, State::Pinned);
        QCOMPARE(statesOf(idleFor({{"v1", 3000}, {"v2", 3000}, {"v3", 0}}), {.keepPrevious = 1}),
                 "v1=pinned v2=pinned v3=current");
    }

    void useUnderOneLayoutReplacesNothingUnderAnother() {
        Evidence evidence{.now = now};
        const auto used = [&](const Bytes& family, const Bytes& version, double idle) {
            for (std::size_t key = 0; key < 20; ++key)
                use(evidence.generations[{version, {0, family + ":{version}"}}], key, now - idle);
        };
        used("a", "v1", 9000);
        used("a", "v2", 0);
        used("b", "v1", 600);
        QCOMPARE(statesOf(evidence), "a v1=dead a v2=current b v1=current");
        used("b", "v2", 5000); // an index and its entries, of which only one has been rolled back
        QCOMPARE(statesOf(evidence), "a v1=unsure a v2=current b v1=current b v2=unsure");
        used("b", "v2", 0);
        QCOMPARE(statesOf(evidence), "a v1=dead a v2=current b v1=dead b v2=current");
    }

    void aStrayKeyReplacesNothing() {
        Evidence evidence = idleFor({{"v3", 900}});
        use(evidence.generations[{"1234567"}], 99, now);
        QCOMPARE(statesOf(evidence), "1234567=live v3=current");
        QVERIFY(!judged(evidence, {.current = {"v3"}}).named("v3")->verdict.successor);
    }

    void doubtfulTimeIsNotQuiet() {
        Evidence evidence = idleFor({{"v1", 400}, {"v2", 0}});
        evidence.forkSeconds = 300;
        QCOMPARE(statesOf(evidence), "v1=unsure v2=current");
        evidence.forkSeconds = 0;
        evidence.trustedSince = now - 30;
        QCOMPARE(statesOf(evidence), "v1=unsure v2=current");
        evidence.trustedSince = never;
        evidence.doubts = {{Doubt::Kind::Unrecorded, "LFU"}};
        QCOMPARE(statesOf(evidence), "v1=unsure v2=unsure");
        QCOMPARE(statesOf(evidence, {.current = {"v2"}}), "v1=unsure v2=current");
    }

    void aGenerationWithNoEvidenceIsNotDead() {
        Evidence evidence = idleFor({{"v2", 0}});
        evidence.generations[{"v1"}] = {};
        QCOMPARE(statesOf(evidence), "v1=unsure v2=current");
    }

    void threeThousandHistories() {
        int dead = 0;
        int spared = 0;
        for (unsigned seed = 0; seed < 3000; ++seed) {
            World world(seed);
            for (int step = 0; step < 12; ++step) {
                world.step();
                const Picture picture = judged(world.evidence(), {.quietSeconds = World::quiet});
                for (const Generation& generation : picture.generations) {
                    const Verdict& verdict = generation.verdict;
                    const int version = std::stoi(generation.id.version);
                    const bool isDead = verdict.state == State::Dead;
                    if (world.usedWithinQuiet(version)) {
                        QVERIFY2(!isDead, qPrintable(QString("seed %1: in use, but dead").arg(seed)));
                        ++spared;
                    }
                    dead += isDead ? 1 : 0;
                }
                QVERIFY(picture.versions(State::Dead).size() < picture.generations.size());
            }
        }
        QVERIFY(dead > 10'000);
        QVERIFY(spared > 10'000);
    }
};

QTEST_GUILESS_MAIN(VerdictTest)
#include "verdict_test.moc"
