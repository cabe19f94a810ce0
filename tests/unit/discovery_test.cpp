#include "core/discovery/discovery.h"
#include "core/layout/presets.h"
#include "tests/support/test.h"

#include <random>

using namespace tidemark;

namespace {

/// In a form, %v is each of the values in turn, %n counts, %w is a word, and %h and %u are a random hash and UUID.
struct Family {
    QStringList forms;
    QStringList values{""};
    int keysPerValue = 120;
};

const QList<Family>& listedSchemes() {
    static const QList<Family> all{
        {{"frag:%v:%w:%n:en"}, {"v41", "v42", "v43"}},
        {{"frag:{%v}:%w%n"}, {"v42", "v43"}},
        {{"shop:%v:%w:%n"}, {"6", "7"}},
        {{":%v:%w%n"}, {"1"}},
        {{"views/%v/%w/%n"}, {"a1b2c3d", "9f8e7d6", "0012345"}},
        {{"shop-%v-%w:%n"}, {"a1b2c3d", "77fe0c1"}},
        {{"app-%v-%w::%n"}, {"1.4.2", "1.5.0", "2.0.0"}},
        {{"Shop_%v_%w%n"}, {"1.4.2", "1.4.10"}},
        {{"drupal.redis.%v..SITE:%w:%n"}, {"10.3.6", "10.4.1"}},
        {{"zc:k:%v_%h", "zc:ti:%v_TAG_%n"}, {"061", "a3f"}},
        {{"%v/%w/%n"}, {"5d41402abc4b2a76b9719d911017c592", "7d793037a0760186574b0282f2f435e7"}},
        {{"next:%v/%w/%n", "next:%v%h"}, {"Ab3-xY_9qLm2Zr8TtUv1w", "k9PqR2sT_uV4wXy-Z0aBc"}},
        {{"cache:gitlab:%w:%n:%v"}, {"0a1b2c3d4e5", "f9e8d7c6b5a"}},
        {{"markup/%v/%w*[%n]"}, {"2025-06-08", "2025-07-21", "2025-07-23"}},
    };
    return all;
}

const QList<Family>& unlistedSchemes() {
    static const QList<Family> all{
        {{"acme.cache.%v.%w.%n"}, {"v7", "v8"}},
        {{"prod|api|%v|%w|%n"}, {"2024.11.3", "2024.12.1"}},
        {{"site_build_%v_%w_%n"}, {"1041", "1187", "1302"}},
        {{"gql:%v:%h"}, {"3.2.0-rc1", "3.2.0", "3.1.9"}},
        {{"%v:%w:%n"}, {"v12", "v13"}},
        {{"tpl:%v:%w:%n"}, {"1718003417", "1718291113", "1718377009"}},
        {{"edge/%v/%w/%n"}, {"8843d7f92416211de9ebb963ff4ce28125932878", "62cdb7020ff920e5aa642c3d4066950dd1f01f4d"}},
        {{"orm:%w:%n:%v"}, {"v3", "v4"}},
        {{"app:%v:%w:%n"}, {"v1.4.2-14-g2414721", "v1.4.2-19-g9f8e7d6"}},
        {{"web:%v:%w:%n"}, {"1.4.2+77", "1.4.2+78"}},
        {{"blog:%v:%w:%n"}, {"a1b2c3d", "9f8e7d6"}},
        {{"myapp:prod:%v:%w:%n"}, {"41", "42", "43"}},
        {{"shop2:%v:%w:%n"}, {"1041", "1057", "1102"}},
        {{"cms:r%v:%w:%n"}, {"1234", "1301"}},
        {{"bff:%w:%v:%n"}, {"v20", "v21"}},
    };
    return all;
}

const QList<Family>& notGenerations() {
    static const QList<Family> all{
        {{"user:%n:cart", "feed:home:%n", "bull:mail:%n", "celery-task-meta-%u", "%u", "spring:session:sessions:%u"}},
        {{"%v:options:%w%n"}, {"1", "2", "3"}},
        {{"tenant:%v:%w:%n"}, {"17", "18", "20"}},
        {{"%v:_CACHE:%w%n"}, {"default", "other"}},
        {{"stat:processed:%v", "stat:failed:%v"}, {"2026-08-15", "2026-08-16", "2026-08-17"}, 1},
        {{"pageviews:%v:%w%n"}, {"2026-08-14", "2026-08-15", "2026-08-16", "2026-08-17"}},
        {{"rack::attack:%v:req/ip:10.0.0.%n"}, {"713703470", "713703471"}},
        {{"page:%v:%w:%n"}, {"en", "de", "fr"}},
        {{"shard:%v:%w:%n"}, {"1", "2", "3", "4"}},
        {{"org:%v:%w:%n"}, {"64f1a2b3c4d5e6f708192a3b", "64f1a2b3c4d5e6f708192a3c"}},
        {{"thumb:%h:%v"}, {"120", "240"}},
        {{"billing:%v:%w%n"}, {"2026-10", "2026-11", "2026-12"}},
        {{"conn:%v:%w%n"}, {"10.0.0.1", "192.168.1.1"}},
        {{"weather:%v:%w%n"}, {"51.5", "48.9"}},
        {{"session:%v:%h"}, {"v1", "v2"}},
        {{"crm:%v:%w%n"}, {"3f2b8c1e-9a4d-4e7f-b1c2-5d6e7f8a9b0c", "7c1d2e3f-4a5b-4c6d-8e9f-0a1b2c3d4e5f"}},
        {{"frag:stats:%w%n"}},
        // One live version for each template, pool or namespace.
        {{"erb/products/show:%v/products/%n"},
         {"0cc175b9c0f1b6a831c399e269772661", "92eb5ffee6ae2fec3ad71c777531578f"}},
        {{"erb/users/card:%v/users/%n"}, {"4a8a08f09d37b73795649038408b5f33"}},
        {{"erb/orders/row:%v/orders/%n"}, {"8277e0910d750195b448797616e091ad"}},
        {{"Xk3+9aQzLm:%v:%w%n"}, {"AAAAB", "qW3zX"}},
        {{"dc2_9f3a_[%w%n][%v]"}, {"1", "2"}},
    };
    return all;
}

std::vector<SampledKey> keysOf(const QList<Family>& families) {
    static std::mt19937_64 random(7);
    const QStringList words{"home", "product", "users", "menu", "search", "footer"};
    const auto hex = [](int length) {
        return QString("%1%2").arg(random(), 16, 16, QChar('0')).arg(random(), 16, 16, QChar('0')).left(length);
    };
    std::vector<SampledKey> keys;
    for (const Family& family : families)
        for (const QString& form : family.forms)
            for (const QString& value : family.values)
                for (int n = 0; n < family.keysPerValue; ++n) {
                    const QString uuid = QStringList{hex(8), hex(4), hex(4), hex(4), hex(12)}.join('-');
                    const QString name = QString(form)
                                             .replace("%v", value)
                                             .replace("%n", QString::number(n))
                                             .replace("%w", words[n % words.size()])
                                             .replace("%h", hex(32))
                                             .replace("%u", uuid);
                    keys.push_back({.name = name.toStdString(), .bytes = 100});
                }
    return keys;
}

QString layoutsIn(const std::vector<Proposal>& proposals) {
    QStringList texts;
    for (const Proposal& proposal : proposals)
        texts << printable(proposal.layout.text());
    return texts.join("  ");
}

/// Whether the layouts put every key of the family in a generation, and find just its values as the versions.
bool describes(const std::vector<Layout>& layouts, const Family& family) {
    const Preview preview = previewOf({.layouts = layouts}, keysOf({family}));
    return preview.other.keys == 0 && std::ssize(preview.versions) == family.values.size() &&
           std::ranges::all_of(preview.versions, [&](const auto& found) {
               return family.values.contains(printable(found.version)) ||
                      family.values.contains('v' + printable(found.version));
           });
}

bool anyDescribes(const std::vector<Proposal>& proposals, const Family& family) {
    return std::ranges::any_of(
        proposals, [&](const Proposal& proposal) { return describes(withCompanions(proposal, proposals), family); });
}

} // namespace

class DiscoveryTest : public QObject {
    Q_OBJECT

private slots:
    void findsEachSchemeAloneAndAmongOtherKeys() {
        for (const Family& family : listedSchemes() + unlistedSchemes()) {
            for (const auto& others : {QList<Family>(), notGenerations()}) {
                const auto proposals = discoverLayouts(keysOf(QList{family} + others));
                const QString context = family.forms.front() + " gave " + layoutsIn(proposals);
                QVERIFY2(anyDescribes(proposals, family), qPrintable(context));
                QVERIFY2(withCompanions(proposals.front(), proposals).size() == proposals.size(), qPrintable(context));
            }
        }
    }

    void findsThemAllAtOnceInASample() {
        QList<Family> families = listedSchemes() + notGenerations();
        for (Family& family : families)
            family.keysPerValue *= 20;
        std::vector<SampledKey> sample;
        std::ranges::sample(keysOf(families), std::back_inserter(sample), 6000, std::mt19937(3));
        for (SampledKey& key : sample)
            key.weight = 30;
        const auto proposals = discoverLayouts(sample);
        for (const Family& family : listedSchemes())
            QVERIFY2(anyDescribes(proposals, family),
                     qPrintable(family.forms.front() + " is not in " + layoutsIn(proposals)));
        QVERIFY2(std::ssize(proposals) == listedSchemes().size() + 1, qPrintable(layoutsIn(proposals)));
    }

    void proposesNothingForIdsTenantsDaysAndShards() {
        QCOMPARE(layoutsIn(discoverLayouts(keysOf(notGenerations()))), "");
        for (const Family& family : notGenerations())
            if (!family.forms.front().startsWith("erb/")) // one template alone has just one version
                QCOMPARE(layoutsIn(discoverLayouts(keysOf({family}))), "");
    }

    void aRevisionNumberPerRecordIsNotAVersion() {
        std::vector<SampledKey> keys;
        keys.reserve(600);
        for (int id = 0; id < 600; ++id)
            keys.push_back({.name = "doc:" + std::to_string(id) + ":v" + std::to_string(1 + id % 3)});
        QCOMPARE(layoutsIn(discoverLayouts(keys)), "");
    }

    void everyListedSchemeHasAPreset() {
        for (const Family& family : listedSchemes())
            QVERIFY2(std::ranges::any_of(presets(),
                                         [&](const Preset& preset) {
                                             std::vector<Layout> layouts;
                                             for (const QString& line : QString(preset.layouts).split('\n'))
                                                 layouts.push_back(Layout::parse(line.toStdString()).value());
                                             return describes(layouts, family);
                                         }),
                     qPrintable(family.forms.front()));
    }
};

QTEST_GUILESS_MAIN(DiscoveryTest)
#include "discovery_test.moc"
