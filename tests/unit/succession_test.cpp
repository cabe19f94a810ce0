#include "core/verdict/compose.h"
#include "tests/support/keyspace.h"
#include "tests/support/test.h"

#include <random>
#include <ranges>

using namespace tidemark;

namespace {

constexpr double minute = 60;
constexpr double hour = 3600;
constexpr double day = 86400;

/// A stretch of traffic, in seconds before now.
struct Spell {
    double from = 0;
    double to = 0;
    double rate = 1; ///< requests a second
};

/// Builds a keyspace from the traffic that left it, with the truth on what may go.
class World {
public:
    explicit World(unsigned seed) : m_random(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(m_random); }

    /// Popularity follows Zipf's law. `spells` are latest first.
    void add(const Bytes& prefix, const std::vector<Spell>& spells, bool isDead, const Bytes& topic = "page") {
        constexpr int pages = 600;
        constexpr double harmonic = 7;
        for (int page = 1; page <= pages; ++page) {
            for (const Spell& spell : spells) {
                const double idle = spell.to + std::exponential_distribution(spell.rate / page / harmonic)(m_random);
                if (idle > spell.from)
                    continue;
                keys.push_back({prefix + topic + ':' + std::to_string(page), idle});
                if (isDead)
                    dead.insert(keys.back().name);
                break;
            }
        }
    }

    /// Each replaces the one before, and the last is in use.
    void deploys(const std::vector<Bytes>& prefixes, double rate, const Bytes& topic = "page") {
        double to = 0;
        for (const Bytes& prefix : prefixes | std::views::reverse) {
            const double from = to + between(hour, 2 * day);
            add(prefix, {{from, to, rate}}, to > 0, topic);
            to = from - between(0, 20);
        }
    }

    std::vector<SimulatedKey> keys;
    std::set<Bytes> dead;

private:
    std::mt19937 m_random;
};

using Scene = std::function<void(World&)>;

std::vector<Spell> every(double period, double length, double last, double rate) {
    std::vector<Spell> spells;
    spells.reserve(12);
    for (int run = 0; run < 12; ++run)
        spells.push_back({last + run * period + length, last + run * period, rate});
    return spells;
}

std::map<QString, Scene> scenes() {
    return {{"plain deploys", [](World& w) { w.deploys({"c:v1:", "c:v2:", "c:v3:"}, w.between(0.5, 20)); }},
            {"pools with names of their own",
             [](World& w) {
                 w.deploys({"c:v10:", "c:v11:"}, 5, "product");
                 w.deploys({"c:v20:", "c:v21:"}, 2, "route");
                 w.add("c:v30:", {{9 * day, w.between(10 * minute, day), 1}}, false, "translation");
             }},
            {"a second site that is seldom used",
             [](World& w) {
                 w.deploys({"c:v1:", "c:v2:"}, 5);
                 w.add("c:v9:", {{20 * day, 0, 1 / w.between(10 * minute, hour)}}, false);
             }},
            {"a timer's job",
             [](World& w) {
                 w.deploys({"c:v1:", "c:v2:"}, 5);
                 w.add("c:v9:", every(hour, minute, w.between(5 * minute, 55 * minute), 2), false);
             }},
            {"a build that is warmed and not yet live",
             [](World& w) {
                 const double warmed = w.between(10 * minute, 5 * hour);
                 w.add("c:v1:", {{3 * day, 0, 0.3}}, false);
                 w.add("c:v2:", {{warmed + minute, warmed, 60}}, false);
             }},
            {"a rollback",
             [](World& w) {
                 const double back = w.between(20 * minute, hour);
                 const double out = back + w.between(20 * minute, hour);
                 w.add("c:v1:", {{back, 0, 0.5}, {2 * day, out, 0.5}}, false);
                 w.add("c:v2:", {{out, back, 0.5}}, true);
             }},
            {"a canary beside the old version",
             [](World& w) {
                 w.add("c:v1:", {{2 * day, 0, 9}}, false);
                 w.add("c:v2:", {{w.between(5 * minute, hour), 0, 0.5}}, false);
             }},
            {"a site that has gone quiet, and a health check", [](World& w) {
                 w.add("c:v1:", {{day, w.between(10 * minute, hour), 5}}, false);
                 w.keys.push_back({"c:v2:page:1", 1});
             }}};
}

Rules rulesFor(BytesView layout) {
    return {.scheme = {.layouts = {Layout::parse(layout).value()}}, .accepted = true};
}

} // namespace

/// Purges simulated keyspaces whose truth is known.
class SuccessionTest : public QObject {
    Q_OBJECT

private slots:
    void losesNothingInUseAndFreesTheRest_data() {
        QTest::addColumn<QString>("scene");
        for (const auto& [name, scene] : scenes())
            QTest::newRow(qPrintable(name)) << name;
    }
    void losesNothingInUseAndFreesTheRest() {
        QFETCH(const QString, scene);
        const Rules rules = rulesFor("c:{version}:{key}");
        std::size_t due = 0;
        std::size_t freed = 0;
        for (unsigned seed = 1; seed <= 20; ++seed) {
            World world(seed);
            scenes().at(scene)(world);
            // Twice, because a purge removes evidence too.
            const std::vector<SimulatedKey> left = afterPurge(afterPurge(world.keys, rules), rules);
            const std::size_t deadLeft =
                std::ranges::count_if(left, [&](const SimulatedKey& key) { return world.dead.contains(key.name); });
            QVERIFY2(left.size() - deadLeft == world.keys.size() - world.dead.size(),
                     qPrintable(QString("seed %1").arg(seed)));
            due += world.dead.size();
            freed += world.dead.size() - deadLeft;
        }
        QVERIFY2(freed * 10 >= due * 9, qPrintable(QString("%1 of %2").arg(freed).arg(due)));
    }

    void aScopeSeparatesFamiliesThatHoldTheSameNames() {
        World world(1);
        world.deploys({"shop:v1:", "shop:v2:"}, 5);
        world.add("blog:v1:", {{2 * day, hour, 5}}, false);
        const Picture picture = pictureOf(world.keys, rulesFor("{scope}:{version}:{key}"));
        QCOMPARE(picture.plan.doomed.size(), 1U);
        QCOMPARE(picture.plan.doomed.front().name, "shop v1");
    }

    void theSuccessorIsTheOneThatCameNext() {
        World world(2);
        world.deploys({"c:v7:", "c:v3:", "c:v5:"}, 0.5);
        const Picture picture = pictureOf(world.keys, rulesFor("c:{version}:{key}"));
        QCOMPARE(picture.named("v7")->verdict.successor, "v3");
        QCOMPARE(picture.named("v3")->verdict.successor, "v5");
    }

    void aSaveThatHasJustEndedMayHideARollback() {
        World world(3);
        world.add("c:v1:", {{2 * day, hour, 5}}, true);
        world.add("c:v2:", {{hour, 30, 5}}, false);
        Picture picture = pictureOf(world.keys, rulesFor("c:{version}:{key}"));
        Evidence& evidence = picture.keyspace.evidence;
        for (const auto& [ended, state] : {std::pair{10, State::Unsure}, {60, State::Dead}}) {
            evidence.forkEndedAt = evidence.now - ended;
            QCOMPARE(compose(picture, picture.rules).named("v1")->verdict.state, state);
        }
    }

    void wordsThatALayoutForRandomIdsCatchesAreNoVersions() {
        for (const auto& [older, newer, topic] :
             {std::array<Bytes, 3>{"creditnote:", "subscriber:", "id"}, {"CreditNote:", "user_token:", "7"}}) {
            World world(4);
            world.deploys({"Qwerty-uio:", "Pm0+vB7tRe:"}, 5); // a random id can spell a word
            world.deploys({older, newer}, 5, topic);
            const Picture picture = pictureOf(world.keys, rulesFor("{version:10}:{key}"));
            QCOMPARE(picture.plan.doomed.size(), 1U);
            QCOMPARE(picture.plan.doomed.front().id.version, "Qwerty-uio");
        }
    }

    void aSampleIsNeverBolderThanTheFullCheck() {
        const Rules rules = rulesFor("c:{version}:{key}");
        std::size_t calledDead = 0;
        for (const auto& [name, scene] : scenes()) {
            for (unsigned seed = 1; seed <= 20; ++seed) {
                World world(seed);
                scene(world);
                const std::set<GenerationId> checked = pictureOf(world.keys, rules).plan.ids();
                for (const std::size_t every : {2, 5, 20}) {
                    const std::set<GenerationId> sampled = pictureOf(world.keys, rules, every).plan.ids();
                    QVERIFY2(std::ranges::includes(checked, sampled),
                             qPrintable(QString("%1, seed %2, 1 in %3").arg(name).arg(seed).arg(every)));
                    calledDead += sampled.size();
                }
            }
        }
        QVERIFY(calledDead > 100);
    }
};

QTEST_GUILESS_MAIN(SuccessionTest)
#include "succession_test.moc"
