#include "core/history/beginning.h"
#include "core/history/reconstruction.h"
#include "tests/support/keyspace.h"
#include "tests/support/test.h"

#include <random>

using namespace tidemark;

namespace {

constexpr double hour = 3600;
constexpr double day = 86400;

enum class Ttl { None, Week, Mixed, Jittered, Renewed, Short };

/// Keys that Poisson traffic with Zipf's popularity left between two moments, in seconds before now.
void addTraffic(std::vector<SimulatedKey>& keys, const Bytes& version, double from, double to, double rate, Ttl kind,
                std::mt19937& random) {
    constexpr int pages = 1500;
    for (int page = 1; page <= pages; ++page) {
        std::exponential_distribution wait(rate / page / 8);
        double written = from - wait(random);
        const double jitter = std::uniform_real_distribution(0.8, 1.2)(random);
        const double ttl = std::map<Ttl, double>{{Ttl::Mixed, page % 2 == 0 ? 7 * day : 30 * day},
                                                 {Ttl::Jittered, 7 * day * jitter},
                                                 {Ttl::Short, hour}}
                               .try_emplace(kind, 7 * day)
                               .first->second;
        while (kind == Ttl::Short && written - ttl > to)
            written -= ttl + wait(random);
        const double idle = std::min(written, to + wait(random));
        const double left = ttl - (kind == Ttl::Renewed ? idle : written);
        if (written > to && left > 0)
            keys.push_back({"c:" + version + ":page:" + std::to_string(page), idle,
                            kind == Ttl::None ? std::nullopt : std::optional(left)});
    }
}

Rules simulatedRules() {
    return {.scheme = {.layouts = {Layout::parse("c:{version}:{key}").value()}}, .accepted = true};
}

Timeline::Point pointOf(double unixTime, double used) {
    return {.unixTime = unixTime, .isReconstructed = true, .used = used, .limit = 100};
}

} // namespace

/// The past, from simulated keyspaces whose deploys are known.
class ReconstructionTest : public QObject {
    Q_OBJECT

private slots:
    void deploysAreDatedWithinATenthOfTheirAgeOrNotAtAll_data() {
        QTest::addColumn<int>("kind");
        QTest::addColumn<int>("leastDated");
        for (int kind = 0; const auto& [name, least] : {std::pair{"no TTL", 70},
                                                        {"a week", 85},
                                                        {"two TTLs", 70},
                                                        {"jittered", 70},
                                                        {"renewed by each use", 70},
                                                        {"an hour", 0}})
            QTest::newRow(name) << kind++ << least;
    }
    void deploysAreDatedWithinATenthOfTheirAgeOrNotAtAll() {
        QFETCH(const int, kind);
        QFETCH(const int, leastDated);
        int dated = 0;
        for (unsigned seed = 1; seed <= 40; ++seed) {
            std::mt19937 random(seed);
            const double rate = std::exp(std::uniform_real_distribution(std::log(0.05), std::log(50.0))(random));
            std::vector<SimulatedKey> keys;
            std::map<Bytes, double> truth;
            for (double to = 0; const char* version : {"v3", "v2", "v1"}) {
                truth[version] = to + std::uniform_real_distribution(2 * hour, 40 * hour)(random);
                addTraffic(keys, version, truth[version], to, rate, static_cast<Ttl>(kind), random);
                to = truth[version];
            }
            const Picture picture = pictureOf(keys, simulatedRules());
            for (const Generation& generation : picture.generations) {
                const auto beginning = beginningOf(picture, generation);
                const double age =
                    beginning ? picture.keyspace.evidence.now - beginning->deployedAt : truth[generation.id.version];
                QVERIFY2(std::abs(age / truth[generation.id.version] - 1) <= 0.1,
                         qPrintable(QString("seed %1, %2: %3 for %4")
                                        .arg(seed)
                                        .arg(generation.name)
                                        .arg(age)
                                        .arg(truth[generation.id.version])));
                dated += beginning ? 1 : 0;
            }
        }
        QVERIFY2(dated >= leastDated, qPrintable(QString::number(dated)));
    }

    void keysThatAreAllInUseShowNoPast() {
        std::vector<SimulatedKey> keys;
        keys.reserve(500);
        for (int page = 0; page < 500; ++page)
            keys.push_back({"c:v1:" + std::to_string(page), static_cast<double>(page % 3)});
        Picture picture = pictureOf(keys, simulatedRules());
        picture.memory.used = 1 << 20;
        QVERIFY(reconstruct(picture, 1e9).isEmpty());
    }

    void whatWasRecordedWinsAndNothingElseIsStored() {
        Archive rebuilt;
        for (int step = 0; step <= 100; ++step)
            rebuilt.points.push_back({pointOf(1e9 + step * 100, step)});
        Archive recorded;
        for (const double moment : {1e9 + 5050, 1e9 + 5250})
            recorded.points.push_back({{.unixTime = moment, .used = 55, .limit = 100}});
        Picture now;
        now.keyspace.walked = true;
        now.memory = {.used = 100, .limit = 100};
        Timeline timeline;
        timeline.restore(recorded);
        timeline.setReconstruction(rebuilt);
        QCOMPARE(timeline.add(now, 1e9 + 10'001).points.size(), 1U);

        const std::vector<Timeline::Point> story = timeline.story(0, 300);
        QCOMPARE(story.size(), 101U - 2 + 3);
        QVERIFY(std::ranges::none_of(story, [](const Timeline::Point& point) {
            return point.isReconstructed && point.unixTime > 1e9 + 5050 && point.unixTime < 1e9 + 5250;
        }));
        QCOMPARE(timeline.points(0, 300).size(), 3U);
        QCOMPARE(timeline.secondsOver(0.75), 2501.0);

        // What is rebuilt up to a moment at which far less was recorded cannot be true.
        recorded.points.front().point.used = 7;
        Timeline contradicted;
        contradicted.restore(recorded);
        contradicted.setReconstruction(rebuilt);
        QCOMPARE(contradicted.story(0, 300).front().unixTime, 1e9 + 5050);
    }
};

QTEST_GUILESS_MAIN(ReconstructionTest)
#include "reconstruction_test.moc"
