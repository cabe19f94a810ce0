#include "core/health/forecast.h"
#include "core/sizing/config_lines.h"
#include "core/sizing/live_sizing.h"
#include "core/sizing/new_limit.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

constexpr std::int64_t mb = 1 << 20;

Sizing productionCase(std::int64_t limit) {
    return computeSizing({.keys = 32'269, .keyBytes = 5.7 * 1024, .limit = limit}).value();
}

Picture pictureWith(double keyGrowth) {
    Picture picture{.memory = {.used = 310 * mb,
                               .limit = 4096 * mb,
                               .nodes = {{.used = 310.0 * mb, .generationBytes = 300.0 * mb}}}};
    picture.server.primaries = {{.maxMemory = 4096 * mb}};
    picture.server.rates.keyGrowth = keyGrowth;
    picture.generations = {
        {.id = {"v2"}, .measure = {.keys = {20'000}}, .verdict = {.state = State::Current}, .footprint = 200.0 * mb},
        {.id = {"v1"}, .measure = {.keys = {10'000}}, .verdict = {.state = State::Pinned}, .footprint = 100.0 * mb}};
    picture.families = {{.count = 2}};
    return picture;
}

Past pastWith(double bytes) {
    return {.largest = {{{}, {"v0", 1, bytes}}}};
}

/// Two services of 100 and 300 MB, with 10 MB beside them.
Picture twoServices() {
    Picture picture = pictureWith(0);
    picture.generations[0] = {.id = {"v1", {.scope = "shop"}},
                              .measure = {.keys = {100}},
                              .verdict = {.state = State::Current},
                              .footprint = 100.0 * mb};
    picture.generations[1] = {.id = {"v7", {.scope = "blog"}},
                              .family = 1,
                              .measure = {.keys = {100}},
                              .verdict = {.state = State::Current},
                              .footprint = 300.0 * mb};
    picture.families = {{.count = 1}, {.first = 1, .count = 1}};
    return picture;
}

double peakOf(const Picture& picture, const Past& past = {}) {
    return computeSizing(sizeFromServer(picture, past).value().input).value().peakBytes / mb;
}

} // namespace

class SizingTest : public QObject {
    Q_OBJECT

private slots:
    void reproducesTheProductionCase() {
        QCOMPARE(std::llround(productionCase(mb).generationBytes / mb), 180);
        QCOMPARE(productionCase(mb).recommendedBytes, 768 * mb);
        QCOMPARE(productionCase(256 * mb).fit, Fit::TooSmall);
        QCOMPARE(productionCase(512 * mb).fit, Fit::Tight);
        QCOMPARE(productionCase(1024 * mb).fit, Fit::Ok);
        QCOMPARE(productionCase(512 * mb).deploysWithoutPurge, 1);
        QCOMPARE(productionCase(1024 * mb).deploysWithoutPurge, 4);
    }

    void roundsUpToACustomarySize() {
        for (const auto& [minimum, size] :
             {std::pair{1, 256}, {256, 256}, {257, 384}, {385, 512}, {769, 1024}, {1025, 1536}, {1537, 2048}})
            QCOMPARE(customarySize(static_cast<double>(minimum * mb)), size * mb);
        QCOMPARE(generationsWithoutPurging(2, 7), 15.0);
    }

    void refusesNonsense() {
        QVERIFY(!computeSizing({.keys = 0, .keyBytes = 1}));
        QVERIFY(!computeSizing({.keys = 1, .keyBytes = 1, .headroom = 0.5}));
        QVERIFY(!computeSizing({.keys = 1e12, .keyBytes = 1e12}));
    }

    void sizesByTheLargestGenerationKnown() {
        const LiveSizing live = sizeFromServer(pictureWith(0), {}).value();
        QCOMPARE(live.version, "v2");
        QCOMPARE(live.input.generations, 3.0);
        QCOMPARE(live.input.otherBytes, 10.0 * mb);
        QCOMPARE(computeSizing(live.input).value().fit, Fit::Ok);
        QCOMPARE(sizeFromServer(pictureWith(0), pastWith(300.0 * mb)).value().version, "v0");
    }

    void theForecastTellsTheNewGenerationFromTheCurrentOnesGrowth() {
        Picture picture = pictureWith(0);
        picture.memory.nodes[0].limit = 710 * mb;
        QCOMPARE(roomText(forecastDeploy(picture, {}).value()), "It needs 200 MB, and 400 MB is free.");
        const Forecast larger = forecastDeploy(picture, pastWith(320.0 * mb)).value();
        QCOMPARE(larger.answer, Forecast::Answer::DoesNotFit);
        QCOMPARE(roomText(larger), "It needs 320 MB, the current generation may grow by 120 MB, and 400 MB is free.");
    }

    void aGrowingGenerationIsNeverOk() {
        Picture cutShort = pictureWith(0);
        cutShort.memory.refusing = true;
        for (const Picture& picture : {pictureWith(100), cutShort}) {
            const SizingInput input = sizeFromServer(picture, {}).value().input;
            QVERIFY(input.atLeast);
            QVERIFY(!computeSizing(input).value().fit);
        }
    }

    void objectsToHarmfulLimits() {
        const ServerInfo node{.usedMemory = 300 * mb, .hostMemory = 2048 * mb, .policy = "noeviction"};
        QCONTAINS(objectionToLimit({node}, 256 * mb).value(), "refuse writes");
        QCONTAINS(objectionToLimit({node}, 3072 * mb).value(), "RAM");
        QVERIFY(!objectionToLimit({node}, 512 * mb));
        QCONTAINS(composeLines(768 * mb, false), "--maxmemory 768mb\n    mem_limit: 1152mb");
    }

    void familiesAddUpUnlessTheyHaveBeenSeenToDeployApart() {
        const Family shop{.scope = "shop"};
        const Family blog{.scope = "blog"};
        QCOMPARE(peakOf(twoServices()), 810.0);
        QCOMPARE(peakOf(twoServices(), {.deploys = {{0, shop}, {9000, blog}}}), 810.0);
        QCOMPARE(peakOf(twoServices(), {.deploys = {{0, shop}, {9000, blog}, {20'000, shop}, {30'000, blog}}}), 710.0);
        QCOMPARE(peakOf(twoServices(), {.deploys = {{0, shop}, {9000, blog}, {20'000, shop}, {20'060, blog}}}), 810.0);
    }

    void thePeakIsNeverLessThanWhatMustStay() {
        Picture picture = pictureWith(0);
        picture.generations.resize(5, {.measure = {.keys = {20'000}}, .footprint = 200.0 * mb}); // unsure
        picture.generations[1] = picture.generations[2];
        picture.families = {{.count = 5}};
        QCOMPARE(peakOf(picture), 1010.0);
    }
};

QTEST_GUILESS_MAIN(SizingTest)
#include "sizing_test.moc"
