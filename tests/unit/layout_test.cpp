#include "core/layout/keep.h"
#include "core/layout/near_miss.h"
#include "core/layout/pattern.h"
#include "core/layout/preview.h"
#include "tests/support/test.h"

#include <QRegularExpression>

#include <random>

using namespace tidemark;

namespace {

QString versionIn(BytesView layout, BytesView key) {
    const auto match = Layout::parse(layout).value().match(key);
    return match ? printable(match->version) : "-";
}

/// "scope/version", or a dash.
Bytes scopeAndVersionIn(BytesView layout, BytesView key) {
    const auto match = Layout::parse(layout).value().match(key);
    return match ? Bytes(match->scope) + '/' + Bytes(match->version) : "-";
}

/// Tries every way to cut the key, shortest first. In `form`, K, S and V are {key}, {scope} and {version:int}.
// NOLINTNEXTLINE(misc-no-recursion): the plainest statement of the rule
std::optional<Layout::Match> bruteForce(BytesView form, BytesView key) {
    if (form.empty())
        return key.empty() ? std::optional(Layout::Match()) : std::nullopt;
    const char first = form.front();
    if (!isUpper(first))
        return key.starts_with(first) ? bruteForce(form.substr(1), key.substr(1)) : std::nullopt;
    for (std::size_t length = first == 'K' ? 0 : 1; length <= key.size(); ++length) {
        if (first == 'V' && !isDigit(key[length - 1]))
            break;
        if (auto match = bruteForce(form.substr(1), key.substr(length))) {
            match->scope = first == 'S' ? key.substr(0, length) : match->scope;
            match->version = first == 'V' ? key.substr(0, length) : match->version;
            return match;
        }
    }
    return std::nullopt;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheVersion_data() {
        QTest::addColumn<QString>("layout");
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("version");
        const QList<QStringList> rows{
            {"frag:{version}:{key}", "frag:v42:home:en", "v42"},
            {"frag:{version}:{key}", "frag:v42:", "v42"},
            {"frag:{version}:{key}", "frag:1.4.2-rc1:x", "1.4.2-rc1"},
            {"frag:{version}:{key}", "frag:a1b2c3d:x", "a1b2c3d"},
            {"frag:{version}:{key}", "frag:a1b2c3:x", "-"},
            {"frag:{version}:{key}", "frag:stats:hits", "-"},
            {"frag:{version}:{key}", "frag:i18n:de", "-"},
            {"frag:{version}:{key}", "frag:v:x", "-"},
            {"frag:{version}:{key}", "frag:1.:x", "-"},
            {"frag:{version}:{key}", "frag:v42", "-"},
            {"frag:{version}:{key}", "xfrag:v42:x", "-"},
            {"frag:{{version}}:{key}", "frag:{v42}:home", "v42"},
            {"frag:{{version}}:{key}", "frag:v42:home", "-"},
            {"shop:{version:int}:{key}", "shop:7:product:42", "7"},
            {":{version:int}:{key}", ":1:x", "1"},
            {"views/{version:hex}/{key}", "views/a1b2c3d/products/42", "a1b2c3d"},
            {"shop-{version:hex}-{key}", "shop-a1b2c3d-users:42", "a1b2c3d"},
            {"app-{version:semver}-{key}", "app-1.4.2-users-eu::42", "1.4.2"},
            {"Shop_{version:semver}_{key}", "Shop_1.4.2_key_a", "1.4.2"},
            {"drupal.redis.{version}..SITE:{key}", "drupal.redis.10.3.6..SITE:render:x", "10.3.6"},
            {"zc:k:{version:hex3}_{key}", "zc:k:061_ID", "061"},
            {"zc:k:{version:hex3}_{key}", "zc:k:0612_ID", "-"},
            {"next:{version:21}{key}", "next:Ab3-xY_9qLm2Zr8TtUv1w/blog", "Ab3-xY_9qLm2Zr8TtUv1w"},
            {"cache:gitlab:{key}:{version:hex11}", "cache:gitlab:a:0123456789a:bcdef012345", "bcdef012345"},
            {"markup/{version}/{key}", "markup/2025-06-08/a*[b]", "2025-06-08"},
            {"app:{version:any}:{key}", "app:blue:a:b", "blue"},
            {"app:{version:any}", "app:blue:a", "-"},
            {"c[12]:{version}:{key}", "c1:v1:a", "-"},
            {"c[12]:{version}:{key}", "c[12]:v1:a", "v1"},
            {"{{key}}:{version}:{key}", "{cache}:v1:a", "v1"},
            {" frag:{version}:{key}\r\n", "frag:v1:a", "v1"},
        };
        for (const QStringList& row : rows)
            QTest::newRow(qPrintable(row[0] + ' ' + row[1])) << row[0] << row[1] << row[2];
    }
    void findsTheVersion() {
        QFETCH(const QString, layout);
        QFETCH(const QString, key);
        QFETCH(const QString, version);
        QCOMPARE(versionIn(layout.toStdString(), key.toStdString()), version);
    }

    void refusesWithTheCauseAndAnExample() {
        for (const auto& [text, cause] : {std::pair{"", "is empty"},
                                          {"  ", "is empty"},
                                          {"frag:*", "no {version}"},
                                          {"{version}:{version}", "twice"},
                                          {"{scope}:{version}:{scope}", "{scope} twice"},
                                          {"{scope}:{scope}:{version}", "{scope} twice"},
                                          {"{scope}:{key}", "no {version}"},
                                          {"a:{ver}:{key}", "{ver}"},
                                          {"a:{Version}:{key}", "{Version}"},
                                          {"a:{ version }:{key}", "{ version }"},
                                          {"a:{version:float}", "shapes"},
                                          {"a:{version:0}", "shapes"},
                                          {"a:{version:}", "shapes"},
                                          {"a:{version:hex999}", "shapes"}}) {
            const auto layout = Layout::parse(text);
            QVERIFY2(!layout, text);
            QCONTAINS(layout.error(), cause);
            QCONTAINS(layout.error(), "frag:{version}:{key}");
        }
    }

    /// A regular expression with lazy quantifiers states the design's rule independently.
    void agreesWithARegularExpression() {
        std::mt19937 random(1);
        const auto pick = [&](const QString& alphabet, unsigned most) {
            QString text;
            for (auto n = random() % (most + 1); n > 0; --n)
                text += alphabet[static_cast<qsizetype>(random() % alphabet.size())];
            return text;
        };
        const QList<QStringList> shapes{{"", R"(v?\d+?(?:\.\d+?)*?(?:-[\w.+-]+?)??|[0-9a-f]{7,}?)"},
                                        {":int", R"(\d+?)"},
                                        {":hex2", "[0-9a-f]{2}"},
                                        {":any", "[^:]+?"},
                                        {":3", "[^:]{3}"}};
        int matches = 0;
        for (int round = 0; round < 2000; ++round) {
            const QStringList& shape = shapes[round % shapes.size()];
            const auto parts = 1 + random() % 4;
            const auto versionAt = random() % parts;
            QString layout;
            QString pattern;
            QStringList literals;
            for (unsigned part = 0; part <= parts; ++part) {
                literals << pick("a1:*[", 2);
                layout += literals.back();
                pattern += QRegularExpression::escape(literals.back());
                if (part < parts) {
                    layout += part == versionAt ? "{version" + shape[0] + '}' : "{key}";
                    pattern += part == versionAt ? '(' + shape[1] + ')' : ".*?";
                }
            }
            const QRegularExpression reference(QRegularExpression::anchoredPattern(pattern));
            for (int i = 0; i < 30; ++i) {
                QString key = literals.front();
                for (qsizetype part = 1; part < literals.size(); ++part)
                    key += pick("av1.1:*", 3) + literals[part];
                const auto expected = reference.match(key);
                matches += expected.hasMatch() ? 1 : 0;
                QVERIFY2(versionIn(layout.toStdString(), key.toStdString()) ==
                             (expected.hasMatch() ? expected.captured(1) : "-"),
                         qPrintable(layout + " on " + key));
            }
        }
        QVERIFY(matches > 10'000);
    }

    void findsTheScope() {
        QCOMPARE(scopeAndVersionIn("views/{scope}:{version:hex4}/{key}", "views/a/b:c:12ef/x:34ab/y"), "a/b:c/12ef");
        QCOMPARE(scopeAndVersionIn("prod_{scope}_{version:int}_{key}", "prod_web_35a_12_P_7_x"), "web_35a/12");
        QCOMPARE(scopeAndVersionIn("d.{version}..{scope}:{key}", "d.10.6.1..site:a:b"), "site/10.6.1");
        QCOMPARE(scopeAndVersionIn("{version}:{scope}", "v1:a:b"), "a:b/v1");
        QCOMPARE(scopeAndVersionIn("{version}:{scope}", "v1:"), "-");
        QCOMPARE(scopeAndVersionIn("a:{scope}:{version}", "a::v1"), "-");
        for (const Bytes form : {"{scope}:{key}:{version%}:{key}", "{key}:{version%}:{key}:{scope}"}) {
            const auto with = [&](const char* shape) { return Bytes(form).replace(form.find('%'), 1, shape); };
            QCOMPARE(Layout::parse(with("")).value().withShape("int").value().text(), with(":int"));
        }
    }

    void scopesAgreeWithBruteForce() {
        std::mt19937 random(2);
        const auto pick = [&](unsigned most) {
            Bytes text(random() % (most + 1), ' ');
            std::ranges::generate(text, [&] { return "a11:"[random() % 4]; });
            return text;
        };
        const std::map<char, Bytes> placeholders{{'K', "{key}"}, {'S', "{scope}"}, {'V', "{version:int}"}};
        int matches = 0;
        for (int round = 0; round < 4000; ++round) {
            Bytes order = "SV" + Bytes(random() % 3, 'K');
            std::ranges::shuffle(order, random);
            Bytes form = pick(1);
            Bytes layout = form;
            for (const char placeholder : order) {
                const Bytes literal = pick(2);
                form += placeholder + literal;
                layout += placeholders.at(placeholder) + literal;
            }
            for (int i = 0; i < 20; ++i) {
                Bytes key;
                for (const char c : form)
                    key += isUpper(c) ? pick(3) : Bytes(1, c);
                const auto match = bruteForce(form, key);
                matches += match ? 1 : 0;
                const Bytes expected = match ? Bytes(match->scope) + '/' + Bytes(match->version) : "-";
                QVERIFY2(scopeAndVersionIn(layout, key) == expected,
                         qPrintable(printable(layout) + " on " + printable(key)));
            }
        }
        QVERIFY(matches > 20'000);
    }

    void manyScopesAndPoolsAreNotIds() {
        const auto preview = [](BytesView layout, int values, int keysEach) {
            std::vector<SampledKey> sample;
            sample.reserve(values * keysEach);
            for (int n = 0; n < values * keysEach; ++n)
                sample.push_back(
                    {.name = QString("t%1:%2:%3").arg(n % values / 2).arg(n % values).arg(n).toStdString()});
            return previewOf({.layouts = {Layout::parse(layout).value()}}, sample);
        };
        const Preview scoped = preview("{scope}:{version:int}:{key}", 2400, 1);
        QCOMPARE(scoped.scopes, 1200U);
        QCOMPARE(scoped.versions.size(), 2400U);
        QVERIFY(!scoped.likeIds);
        QVERIFY(!preview("{key}:{version:int}:{key}", 1200, 10).likeIds);
        QVERIFY(preview("{key}:{version:int}:{key}", 1200, 1).likeIds);
    }

    void aVersionInTwoScopesIsTwoCatchesWithOneName() {
        const std::vector<SampledKey> sample{{.name = "a:v1:x"}, {.name = "b:v1:x"}, {.name = "b:v1:y"}};
        const Preview preview = previewOf({.layouts = {Layout::parse("{scope}:{version}:{key}").value()}}, sample);
        QCOMPARE(preview.versions.size(), 2U);
        QCOMPARE(preview.versions.front().scope, "b");
        QCOMPARE(printableList(preview.versionNames()), "v1");
    }

    void keyNamesAreBytes() {
        using namespace std::string_literals;
        QCOMPARE(versionIn("frag:{version}:{key}", "frag:v1:\xff\0\n"s), "v1");
        QCOMPARE(versionIn("frag:{version:any}:{key}", "frag:\xff\0\x1b:a"s), R"(\xff\x00\x1b)");
        QCOMPARE(printable("ключ\n"), QString(R"(ключ\n)"));
        QCOMPARE(printable("a\xd0"), R"(a\xd0)");
        QCOMPARE(printable(QString(QChar(0x202e)).toStdString()), "\\u202e");
    }

    void keepsWordsInTheKeyPartOnly() {
        for (const char* text : {"_session_id:1", "userLock", "SESSIONS", "django.contrib.sessions.cacheabc",
                                 "a:sess:1", "HTTPSession", "sessionId", "queue7", "job-locks"})
            QVERIFY2(hasKeepWord(text), text);
        for (const char* text : {"block", "unlocked", "clock:1", "obsession", "queued", "Blocks", ""})
            QVERIFY2(!hasKeepWord(text), text);
        Scheme scheme{.layouts = {Layout::parse("lock:{version}:{key}").value()}};
        QCOMPARE(scheme.place("lock:v1:page").kind, KeyKind::Kept);
        QCOMPARE(scheme.place("lock:v1:lock").kind, KeyKind::Kept);
        QCOMPARE(scheme.place("lock:v1-sessions:a").kind, KeyKind::Kept);
        scheme.keepWords = false;
        QCOMPARE(scheme.place("lock:v1:lock").kind, KeyKind::Generation);
        scheme.pointerKeys = {"lock:v1:pointer"};
        QCOMPARE(scheme.place("lock:v1:pointer").kind, KeyKind::Kept);
    }

    void globsAreRedisGlobs() {
        QVERIFY(globMatches("*:cart:*", "a/b:cart:\n"));
        QVERIFY(globMatches("h?llo", "hello"));
        QVERIFY(globMatches("h[a-e]llo", "hello"));
        QVERIFY(globMatches("a\\*", "a*"));
        QVERIFY(globMatches("a[", "a["));
        QVERIFY(globMatches("**", ""));
        QVERIFY(!globMatches("h[^e]llo", "hello"));
        QVERIFY(!globMatches("a\\*", "ab"));
        QVERIFY(!globMatches("cart", "a:cart"));
        QVERIFY(!globMatches("*a*a*a*a*a*a*a*a*b", Bytes(5000, 'a')));
    }

    void offersALayoutWhenOnlyTheShapeFails() {
        std::vector<SampledKey> sample(50, {.name = "frag:blue:home"});
        QCOMPARE(findNearMiss({}, sample).value().layout.text(), "frag:{version:any}:{key}");
        sample.resize(200, {.name = "frag:v1:home"});
        QVERIFY(!findNearMiss({}, sample));
    }

    void patterns() {
        for (const auto& [name, pattern] :
             {std::pair{"user:1042:cart", "user:*:cart"},
              {"feed_17_items", "feed_*_items"},
              {"celery-task-meta-3f2504e0-4f89-11d3-9a0c-0305e82c3301", "celery-task-meta-*"},
              {"App_Thing12", "App_Thing*"},
              {"page:deadbeefcafe", "page:*"}})
            QCOMPARE(printable(patternOf(name)), pattern);
        std::vector<Bytes> names;
        for (const Bytes word : {"lamps", "chairs", "news", "travel", "winter"})
            names.insert(names.end(), {"frag:v2:page:" + word, "frag:v2:user:7"});
        QCOMPARE(printableList(commonestPatterns(names, "v2")), "frag:v2:page:*, frag:v2:user:*");
    }
};

QTEST_GUILESS_MAIN(LayoutTest)
#include "layout_test.moc"
