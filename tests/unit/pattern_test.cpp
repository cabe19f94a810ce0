#include "core/census/pattern_table.h"
#include "core/layout/pattern.h"
#include "tests/support/test.h"

#include <random>

using namespace tidemark;

namespace {

Bytes randomText(std::mt19937& random, BytesView alphabet, std::size_t length) {
    Bytes text(length, ' ');
    std::ranges::generate(text, [&] { return alphabet[random() % alphabet.size()]; });
    return text;
}

constexpr BytesView small = "abcdefghijklmnopqrstuvwxyz";
constexpr BytesView base64 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";

} // namespace

/// Grouping names with nothing configured.
class PatternTest : public QObject {
    Q_OBJECT

private slots:
    void eachKindOfNameFallsUnderOnePattern() {
        std::mt19937 random(1);
        const auto hex = [&](std::size_t length) { return randomText(random, "0123456789abcdef", length); };
        const auto word = [&] { return randomText(random, small, 4 + random() % 5); };
        const std::map<Bytes, std::function<Bytes()>> kinds{
            {"user:*:cart", [&] { return "user:" + std::to_string(random()) + ":cart"; }},
            {"feed_*_items", [&] { return "feed_" + std::to_string(random()) + "_items"; }},
            {"celery-task-meta-*",
             [&] { return "celery-task-meta-" + hex(8) + '-' + hex(4) + '-' + hex(4) + '-' + hex(4) + '-' + hex(12); }},
            {"profile:*:avatar", [&] { return "profile:" + word() + ":avatar"; }},
            {"page:*:html",
             [&] { return "page:" + word() + '-' + std::to_string(random() % 10) + '-' + word() + ":html"; }},
            {"mail:*", [&] { return "mail:" + word() + '@' + word() + ".org"; }},
            {"token:*", [&] { return "token:" + randomText(random, base64, 22); }},
            {"files/*", [&] { return "files/" + word() + (random() % 2 == 0 ? '/' + word() : Bytes()); }},
            {"session:*", [&] { return "session:" + word(); }}};
        PatternTable table;
        for (int i = 0; i < 3000; ++i)
            for (const auto& [pattern, name] : kinds)
                ++table.tallyOf(name()).keys;
        ++table.tallyOf("config").keys;
        QStringList found;
        for (const auto& [pattern, tally] : table.finish())
            found << printable(pattern) + '=' + QString::number(tally.keys);
        QStringList expected{"config=1"};
        for (const auto& [pattern, name] : kinds)
            expected << printable(pattern) + "=3000";
        found.sort();
        expected.sort();
        QCOMPARE(found.join(' '), expected.join(' '));
    }

    void namesWithNothingInCommonStayFew() {
        for (const BytesView alphabet : {BytesView("ab:"), BytesView(":;|#!"), BytesView("abcdefghijklm:_/"), base64}) {
            std::mt19937 random(2);
            PatternTable table;
            for (int i = 0; i < 30'000; ++i)
                ++table.tallyOf(randomText(random, alphabet, 24)).keys;
            const auto tallies = table.finish();
            QVERIFY(tallies.size() <= 1000);
            QCOMPARE(std::transform_reduce(tallies.begin(), tallies.end(), std::int64_t(), std::plus(),
                                           [](const auto& entry) { return entry.second.keys; }),
                     30'000);
        }
    }

    void noSessionIsNamedInFull() {
        for (const char* name :
             {"session:secret", "PHPREDIS_SESSION:secret", "sess:secret", "spring:session:sessions:secret",
              ":1:django.contrib.sessions.cachesecret", "PHPSESSIDsecret", "_session_id:2::secret",
              "userSession/secret", "connect.sid:secret", "tok:SECBV6H8KgYAd8c-JD2ynsecretp8_00MyiZEckgS3m",
              "laravel_cache:Xk3f9QsecretT7mB2vN8pL4wZ6cR1yH5dJ0aG"}) {
            QVERIFY2(!discreetName(name).contains("secret"), name);
            QVERIFY2(!discreetPatternOf(name).contains("secret"), name);
        }
        for (const char* name : {"bull:mail:completed", "assessment:7", "possession:12"})
            QCOMPARE(discreetName(name), name);
    }

    void patternsUnfoldFromWhatTheyStartWith() {
        Inventory inventory;
        for (const auto& [pattern, bytes] :
             {std::pair{"bull:mail:completed", 80.0}, {"user:*", 50.0}, {"bull:mail:*", 5.0}, {"user:*:cart", 60.0}})
            inventory.patterns.push_back({.pattern = pattern, .keys = {1}, .bytes = Figure{bytes}});
        const PatternTree tree = treeOf(inventory);
        QCOMPARE(tree.branches.size(), 2U);
        QCOMPARE(tree.branches[0].load.pattern, "user:*");
        QCOMPARE(tree.branches[0].load.byteCount(), 110.0);
        QCOMPARE(tree.branches[1].load.pattern, "bull:mail:*");
        QCOMPARE(tree.branches[1].branches.at(0).load.pattern, "bull:mail:completed");
    }
};

QTEST_GUILESS_MAIN(PatternTest)
#include "pattern_test.moc"
