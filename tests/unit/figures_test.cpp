#include "core/census/census.h"
#include "core/connection/protocol.h"
#include "core/health/findings.h"
#include "core/history/archive.h"
#include "core/history/stack.h"
#include "core/verdict/compose.h"
#include "tests/support/test.h"

using namespace tidemark;

namespace {

ServerInfo infoAt(double at, const QString& fields) {
    ServerInfo info = parseInfo(QString(fields).replace(' ', "\r\n").toStdString());
    info.at = at;
    return info;
}

Picture pictureOf(int generations, std::int64_t used) {
    Observation seen{.server = {.info = {.usedMemory = used, .maxMemory = 1 << 30}}, .keyspace = {.walked = true}};
    for (int i = 0; i < generations; ++i)
        seen.keyspace.census[{KeyKind::Generation, 'v' + std::to_string(i)}] = {.keys = {10},
                                                                                .bytes = Figure{1000.0 + i}};
    return compose(seen, {});
}

Tally tallyOf(const std::map<Bytes, int>& keys, bool whole) {
    Tally tally{.whole = whole};
    for (const auto& [version, count] : keys) {
        GroupTally& group = tally.groups[{KeyKind::Generation, version}];
        group.keys = count;
        tally.keys += count;
        for (int i = 0; i < count; ++i)
            group.sizes.add(100);
    }
    return tally;
}

} // namespace

class FiguresTest : public QObject {
    Q_OBJECT

private slots:
    void oddFieldsAffectNoOthers() {
        const ServerInfo info =
            infoAt(0, "used_memory:1000 mem_not_counted_for_evict:100 keyspace_hits:-5 "
                      "keyspace_misses:18446744073709551615 expired_keys:7 slave0:ip=::1,port=1,state=online "
                      "slave1:ip=10.0.0.1,port=0 slave_priority:100 db3:keys=5,expires=2,avg_ttl=0,subexpiry=1");
        QCOMPARE(info.usedMemory, 900);
        QVERIFY(!info.counters.hits && !info.counters.misses && !info.maxMemory && !info.counters.refusedWrites);
        QCOMPARE(info.counters.expired, 7);
        QCOMPARE(info.replicas, (std::vector<Address>{{"::1", 1}}));
        QCOMPARE(info.database(3).keys, 5);
    }

    void noLimitIsNotTheSameAsAnUnknownOne() {
        const auto said = [](const QString& fields) {
            return findingsOf(compose({.server = {.info = infoAt(0, fields)}}, {}), std::nullopt).back().title;
        };
        QCONTAINS(said("used_memory:1 maxmemory:0"), "no memory limit");
        QCONTAINS(said("used_memory:1"), "does not report");
        QVERIFY(
            compose({.server = {.primaries = {infoAt(0, "used_memory:800")}}}, {.limit = 1000}).memory.overRedLine());
    }

    void ratesLeaveOutProbesAndSurviveAReset() {
        RateMeter meter;
        meter.add(infoAt(0, "keyspace_hits:1000 keyspace_misses:1000 cmdstat_object|idletime:calls=10"), 0);
        QVERIFY(!meter.over(1).hitRatio());
        meter.add(
            infoAt(2,
                   "keyspace_hits:1680 keyspace_misses:1020 cmdstat_object|idletime:calls=410 cmdstat_pttl:calls=100"),
            0);
        QCOMPARE(meter.over(1).reads(), 100.0);
        QCOMPARE(meter.over(1).hitRatio(), 0.9);
        meter.add(infoAt(3, "keyspace_hits:5 keyspace_misses:0"), 0);
        QVERIFY(!meter.over(1).reads());
    }

    void growthGoesToTheGenerationInUse() {
        const Tally walk = tallyOf({{"v1", 10'000}}, true);
        const Census still = carryForward(walk, tallyOf({{"v1", 400}}, false), {.totalKeys = 10'000});
        QVERIFY(still.at({KeyKind::Generation, "v1"}).keys.isExact());
        const Census grown =
            carryForward(walk, tallyOf({{"v1", 335}, {"v2", 65}}, false),
                         {.totalKeys = 12'500, .added = 2500, .addedWhileInUse = {{{KeyKind::Generation, "v1"}, 0}}});
        QCOMPARE(grown.at({KeyKind::Generation, "v1"}).keys.value, 10'000.0);
        QCOMPARE(grown.at({KeyKind::Generation, "v2"}).keys.value, 2500.0);
        QVERIFY(!grown.at({KeyKind::Generation, "v2"}).keys.isExact());
    }

    void keysReplacedByLargerOnesAreNotOverhead() {
        const Tally walk = tallyOf({{"v1", 10'000}}, true);
        Tally draw = tallyOf({{"v1", 400}}, false);
        SizeSample& sizes = draw.groups.begin()->second.sizes = {};
        for (int i = 0; i < 400; ++i)
            sizes.add(900);
        const Census census = carryForward(walk, draw, {.totalKeys = 10'000, .added = 8000, .removed = 8000});
        QCOMPARE(census.at({KeyKind::Generation, "v1"}).byteCount(), 9e6);
    }

    void atMostEightLayersAddUpToUsedMemory() {
        for (const int generations : {0, 1, 7, 8, 500}) {
            const Picture picture = pictureOf(generations, 1'000'000);
            Timeline timeline;
            timeline.add(picture, 1);
            const Stack stack = stackOf(timeline, picture, 0);
            QCOMPARE(std::ssize(stack.layers), std::min(generations + 1, 8));
            QCOMPARE(stack.layers.size() > 1 && stack.layers[1].look.name == "older", generations > 7);
            double sum = 0;
            for (const Stack::Layer& layer : stack.layers)
                sum += layer.bytes.back();
            QCOMPARE(sum, 1'000'000.0);
            QCOMPARE(stack.layers[0].bytes.back(), picture.overhead.value());
        }
    }

    void thinningKeepsPeaksAndGaps() {
        Timeline timeline;
        const Picture low = pictureOf(1, 10'000);
        for (int second = 0; second < 30'000; ++second) {
            if (second >= 4700 && second < 5000)
                continue;
            timeline.add(second == 1234 ? pictureOf(1, 99'000) : low, second);
        }
        const auto points = timeline.points(0, 300);
        QVERIFY(points.size() <= 310);
        QCOMPARE(std::ranges::max_element(points, {}, &Timeline::Point::used)->unixTime, 1234.0);
        QCOMPARE(std::ranges::find(points, true, &Timeline::Point::afterGap)->unixTime, 5000.0);
        QCOMPARE(points.back().unixTime, 29'999.0);
    }

    void repliesAreBounded() {
        ReplyReader giant;
        giant.feed("*2000000000\r\n");
        QCONTAINS(giant.next().error(), "million elements");
        ReplyReader endless;
        endless.feed("$900000000\r\n" + Bytes(ReplyReader::mostBytes, 'x'));
        QCONTAINS(endless.next().error(), "64 MB");
        ReplyReader web;
        web.feed("HTTP/1.1 400 Bad Request\r\n");
        QCONTAINS(web.next().error(), "protocol");
        ReplyReader cursor;
        cursor.feed("*2\r\n$20\r\n18446744073709551615\r\n*0\r\n");
        QCOMPARE(cursor.next().value().value().page().value().cursor, std::numeric_limits<std::uint64_t>::max());
    }
};

QTEST_GUILESS_MAIN(FiguresTest)
#include "figures_test.moc"
