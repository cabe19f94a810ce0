#include "core/base/format.h"
#include "core/base/parse.h"
#include "core/connection/target.h"
#include "core/connection/target_url.h"
#include "tests/support/test.h"

using namespace tidemark;

class TypedInputTest : public QObject {
    Q_OBJECT

private slots:
    void sizes() {
        constexpr std::int64_t gib = 1 << 30;
        for (const auto& [text, bytes] : std::map<QString, std::int64_t>{{"1gb", gib},
                                                                         {"1g", 1'000'000'000},
                                                                         {"1.5 GB", gib * 3 / 2},
                                                                         {"1,5 GiB", gib * 3 / 2},
                                                                         {"5.7kb", 5837},
                                                                         {"2M", 2'000'000},
                                                                         {" 512 MB\r\n", gib / 2},
                                                                         {"512Mi", gib / 2},
                                                                         {"1,048,576", 1 << 20},
                                                                         {"100 bytes", 100},
                                                                         {"1\u00a0GB", gib},
                                                                         {"1 024 mb", gib},
                                                                         {".5gb", gib / 2},
                                                                         {"0,125gb", gib / 8}})
            QCOMPARE(parseSize(text).value_or(-1), bytes);
        for (const char* text : {"", "gb", "-1gb", "1 gigglebyte", "1e9", "1..5gb", "99999999tb", "1gb2"})
            QVERIFY2(!parseSize(text), text);
        QCONTAINS(parseSize("1,500 MB").error(), "could mean 1500 or 1.500");
        QCONTAINS(parseLimit("512").error(), "512mb");
    }

    void durations() {
        for (const auto& [text, seconds] : std::map<QString, double>{{"90", 90},
                                                                     {"90 s", 90},
                                                                     {"2m", 120},
                                                                     {"2 min", 120},
                                                                     {"1h30m", 5400},
                                                                     {"1,5 hours", 5400},
                                                                     {"7 days", 604800},
                                                                     {"500ms", 0.5}})
            QCOMPARE(parseDuration(text).value_or(-1), seconds);
        for (const char* text : {"", "0", "0s", "-5s", "soon", "1h30", "2 months", "5 s later"})
            QVERIFY2(!parseDuration(text), text);
    }

    void numbers() {
        for (const char* text : {"32269", "32,269", "32.269", " 32 269 "})
            QCOMPARE(parseCount(text).value_or(-1), 32269);
        QVERIFY(!parseCount("3.5"));
        QCOMPARE(parseCount("2M").value(), 2'000'000);
        QCOMPARE(parseCount("1,5 k").value(), 1500);
        QCONTAINS(parseDuration("1M").error(), "minutes or months");
        QCOMPARE(parseFactor("1,5x").value(), 1.5);
        QCOMPARE(parsePercent("80 %").value(), 0.8);
        QVERIFY(!parsePercent("0.75"));
        QVERIFY(!parsePercent("101"));
    }

    void figuresReadWell() {
        QCOMPARE(sizeText(14.65 * (1 << 20)), "14.7 MB");
        QCOMPARE(sizeText(1023.9 * (1 << 20)), "1 GB");
        QCOMPARE(sizeText(99.97 * (1 << 20)), "100 MB");
        QCOMPARE(confSizeText(1536 << 20), "1536mb");
        QCOMPARE(confSizeText(1'000'000'001), "1000000001");
        QCOMPARE(fullnessText(0.7499, 0.75), "74.9%");
        QCOMPARE(fullnessText(0.744, 0.75), "74%");
        QCOMPARE(fullnessText(0.75, 0.75), "75%");
        QCOMPARE(versionText("4b2e392816d93bae3b562a1200b0c7a3f3fd76d4"), "4b2e3928…76d4");
        QCOMPARE(versionText("20270104093000123"), "20270104093000123");
        QCOMPARE(versionText("1.4.2-rc1+build.20270104"), "1.4.2-rc1+build.20270104");
        QCOMPARE(keysText(1), "1 key");
        QCOMPARE(keysText(45611), "45,611 keys");
    }

    void addresses() {
        for (const auto& [text, identity] :
             std::map<QString, QString>{{"cache", "redis://cache:6379/0"},
                                        {" cache:7000\n", "redis://cache:7000/0"},
                                        {":7000", "redis://127.0.0.1:7000/0"},
                                        {"localhost/2", "redis://127.0.0.1:6379/2"},
                                        {"\"redis://a:b@my_cache:1/3\"", "redis://my_cache:1/3"},
                                        {"REDIS://Cache/", "redis://cache:6379/0"},
                                        {"::1", "redis://[::1]:6379/0"},
                                        {"[::1]:7000", "redis://[::1]:7000/0"},
                                        {"rediss://cache", "rediss://cache:6379/0"},
                                        {"redis+sentinel://:pw@a, [::1]:5000/my%20cache/2",
                                         "redis+sentinel://a:26379,[::1]:5000/my%20cache/2"},
                                        {"/run/a b.sock", "unix:///run/a%20b.sock?db=0"},
                                        {"unix:///run/r.sock?db=4", "unix:///run/r.sock?db=4"}}) {
            QCOMPARE(parseTarget(text).transform(&Target::identity).value_or(text), identity);
            QCOMPARE(parseTarget(identity).value().identity(), identity);
        }
    }

    void aPasswordIsDecodedExactlyOnce() {
        const Target target = parseTarget("redis://app:a%40b%23c%2F%252F+=@cache:6379").value();
        QCOMPARE(target.user, "app");
        QCOMPARE(target.password, "a@b#c/%2F+=");
        QCOMPARE(parseTarget("redis://secret@cache").value().password, "secret");
        QCOMPARE(parseTarget("redis://:p@ss@cache").value().password, "p@ss");
    }

    void aBadAddressIsNeverQuoted() {
        for (const char* text : {"redis://:MARK/ER@cache", "redis://u:12#MARK@cache", "redis://u:12/MARK@cache",
                                 "http://u:MARK@cache", "redis://u:MARK@cache:99999", "redis://u:MARK@cache/zero",
                                 "redis://u:MARK@", "unix://MARK", "cache:0", ""}) {
            const auto target = parseTarget(text);
            QVERIFY2(!target, text);
            QVERIFY(!target.error().contains("MARK", Qt::CaseInsensitive));
        }
    }

    void everyWayToNameADatabase() {
        for (const char* tail : {"/2", "?db=2", "?database=2", "/?dbIndex=2", "/2?db=2"})
            QCOMPARE(parseTarget(QString("redis://cache") + tail).value().database, 2);
        QCONTAINS(parseTarget("redis://cache/0?db=2").error(), "two databases");
    }

    void otherClientsAddresses() {
        for (const auto& [text, url] : std::map<QString, QString>{
                 {"valkey://cache/1", "redis://cache:6379/1"},
                 {"valkeys://cache", "rediss://cache:6379/0"},
                 {"tcp://cache:7000?database=2&persistent=1&read_write_timeout=0", "redis://cache:7000/2"},
                 {"tls://cache", "rediss://cache:6379/0"},
                 {"redis://cache/0/cache", "redis://cache:6379/0"},
                 {"redis://cache/3/cache?db=03&pool_size=5&socketTimeout=1&max_retries=3", "redis://cache:6379/3"},
                 {"redis://cache?ssl=true&ssl_cert_reqs=CERT_REQUIRED", "rediss://cache:6379/0"},
                 {"redis://cache?ssl=false", "redis://cache:6379/0"},
                 {"redis+socket:///run/r.sock?virtual_host=4", "unix:///run/r.sock?db=4"},
                 {"redis+unix:///run/r.sock", "unix:///run/r.sock?db=0"},
                 {"redis-sentinel://a,b:1/main/2", "redis+sentinel://a:26379,b:1/main/2"},
                 {"redis-sentinel://pw@a,b:1/2#main", "redis+sentinel://a:26379,b:1/main/2"},
                 {"rediss-sentinel://a?sentinelMasterId=main", "rediss+sentinel://a:26379/main/0"},
                 {"cache:6380,password=a=,ssl=True,abortConnect=False", "rediss://cache:6380/0"},
                 {"cache, ssl=true, defaultDatabase=2", "rediss://cache:6380/2"},
                 {"a,b:1,serviceName=main", "redis+sentinel://a:26379,b:1/main/0"},
                 {"app:1,a=b@cache", "redis://cache:6379/0"}}) {
            const auto target = parseTarget(text);
            QCOMPARE(target ? target->url() : text + ": " + target.error(), url);
        }
    }

    void everyWayToNameALogin() {
        for (const char* text :
             {"redis://cache?username=app&password=p%40/%2541=", "redis://app@cache?auth=p%40/%2541=",
              "redis://p%40%2F%2541=@cache?user=app", "cache:1,user=app,password=p@/%41="}) {
            QCOMPARE(parseTarget(text).value().user, "app");
            QCOMPARE(parseTarget(text).value().password, "p@/%41=");
        }
    }

    void whatCouldLeadElsewhereIsRefused() {
        for (const auto& [text, cause] :
             std::map<QString, QString>{{"redis://:MARK@cache?host=other", "option \"host\""},
                                        {"redis://cache?ssl_ca_certs=MARK", "option \"ssl_ca_certs\""},
                                        {"redis://cache?pwd=MARK", "option \"pwd\""},
                                        {"redis://cache?MARK", "option number 1"},
                                        {"redis://cache?password=a&MARK=b", "option number 2"},
                                        {"cache,password=a,MARK", "option number 2"},
                                        {"a,b,password=MARK", "several servers"},
                                        {"redis://cache?db=1&database=2", "two databases"},
                                        {"redis://cache/0/1", "two databases"},
                                        {"redis://a:MARK@cache?username=b", "two users"},
                                        {"redis://:MARK@cache?password=MARK2", "two passwords"},
                                        {"rediss://cache?ssl=false", "both on and off"},
                                        {"redis://cache?ssl=MARK", "neither true nor false"},
                                        {"unix:///r.sock?ssl=true", "does not use TLS"},
                                        {"redis://cache?master_name=MARK", "Only Sentinels"},
                                        {"redis+sentinel://u:12#MARK@a/main", "cannot be read"},
                                        {"redis+sentinel://a/0?password=a#MARK", "cannot be read"}}) {
            const auto target = parseTarget(text);
            QVERIFY2(!target, qPrintable(text));
            QCONTAINS(target.error(), cause);
            QVERIFY(!target.error().contains("MARK", Qt::CaseInsensitive));
        }
    }
};

QTEST_GUILESS_MAIN(TypedInputTest)
#include "typed_input_test.moc"
